#pragma once

#include <array>
#include <cstdint>

#include "media/frame.h"

namespace vidask::media {

// The mean colour of each cell of a fixed grid laid over the whole upright frame, whatever its shape.
struct Thumbnail {
  static constexpr int width = 64;
  static constexpr int height = 36;
  // Row by row, in 8-bit video range: Y from 16 to 235, U and V around 128.
  using Plane = std::array<std::uint8_t, std::size_t{width} * height>;

  Plane y{};
  Plane u{};
  Plane v{};

  bool operator==(const Thumbnail&) const = default;
};

// Reads a few dozen samples of each cell, so it is cheap enough for every frame of a video of any size.
Thumbnail make_thumbnail(const Frame& frame);

}  // namespace vidask::media
