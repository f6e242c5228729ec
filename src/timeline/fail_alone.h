#pragma once

#include <optional>

#include "base/disk_error.h"
#include "timeline/model_shelf.h"

namespace vidask::timeline {

// Whether the rest of a batch would meet this error too.
inline bool stops_batch(const Error& error) {
  return error.code() == ErrorCode::cancelled || dynamic_cast<const ModelUnavailable*>(&error) != nullptr ||
         dynamic_cast<const DiskError*>(&error) != nullptr;
}

// Runs the work on one file of a batch, and returns an error that is that file's alone. Any other is thrown on.
template <class Work>
std::optional<Error> fail_alone(const Work& work) try {
  work();
  return std::nullopt;
} catch (const Error& error) {
  if (stops_batch(error)) throw;
  return error;
}

}  // namespace vidask::timeline
