#pragma once

#include <optional>
#include <string>

#include "vidask/observer.h"

namespace vidask {

// Lines from standard input. Unlike std::getline, waiting for one can be cancelled.
class LineReader {
 public:
  explicit LineReader(std::size_t max_line_bytes) : max_line_bytes_(max_line_bytes) {}

  // Without the spaces around it. Nothing at the end of the input.
  std::optional<std::string> next(const Observer& observer);

 private:
  std::size_t max_line_bytes_;
  std::string unread_;
  bool has_ended_ = false;
};

}  // namespace vidask
