#pragma once

#include <optional>
#include <vector>

#include "timeline/text/line_finder.h"

namespace vidask::timeline {

// The pixels of a line, by which it is known again in later frames of the same size, so that it is read only once.
class LinePatch {
 public:
  LinePatch(const Grey& picture, const TextLine& line);

  const Box& box() const { return box_; }
  // Whether the same letters are in the same place.
  bool is_in(const Grey& picture) const;
  // Whether the same letters are there, or have scrolled up or down. If so, box() is where they are now.
  bool follow(const Grey& before, const Grey& picture);
  // Whether what is there now is much the same, though a letter may differ.
  bool resembles(const Grey& picture) const;

 private:
  using Levels = std::vector<std::uint8_t>;
  Levels levels_in(const Grey& picture, const Box& box) const;
  std::optional<int> scrolled_by(const Grey& before, const Grey& picture) const;

  Box box_;
  bool light_;
  int least_ink_;
  int step_;  // Between the pixels that are compared.
  int rows_;
  Levels levels_;  // Column by column.
};

}  // namespace vidask::timeline
