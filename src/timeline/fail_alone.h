#pragma once

#include <optional>

#include "timeline/model_shelf.h"

namespace vidask::timeline {

// Runs the work on one file of a batch, and returns an error that is that file's alone. Any other is thrown on.
template <class Work>
std::optional<Error> fail_alone(const Work& work) try {
  work();
  return std::nullopt;
} catch (const ModelUnavailable&) {
  throw;
} catch (const Error& error) {
  if (error.code() == ErrorCode::cancelled) throw;
  return error;
}

}  // namespace vidask::timeline
