#pragma once

#include <cstdint>
#include <vector>

namespace vidask {

// 8-bit sRGB, upright, with square pixels; rows of R, G, B triples with no padding.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;

  bool operator==(const Image&) const = default;
};

// How a frame becomes the picture that a model expects.
struct ImageFit {
  enum class Filter { area, bicubic, lanczos };

  int width = 0;
  int height = 0;
  // When not 0, the frame keeps its shape: its short side is scaled to this length (the long side is rounded down),
  // and the centre width x height is cut out. When 0, the whole frame is stretched to width x height.
  int short_side = 0;
  Filter filter = Filter::bicubic;
  // Instead, the whole frame keeps its shape, and is made smaller if it does not fit in width x height.
  bool is_bound = false;

  bool operator==(const ImageFit&) const = default;
};

}  // namespace vidask
