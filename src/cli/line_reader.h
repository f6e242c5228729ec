#pragma once

#include <optional>
#include <string>

#include "vidask/observer.h"

namespace vidask::cli {

// Lines from standard input. Unlike std::getline, waiting for one can be cancelled.
class LineReader {
 public:
  // Without the spaces around it. Nothing at the end of the input.
  std::optional<std::string> next(const Observer& observer);

 private:
  std::string unread_;
  bool has_ended_ = false;
};

}  // namespace vidask::cli
