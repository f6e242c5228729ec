#pragma once

#include <cstdint>
#include <vector>

#include "timeline/video.h"

namespace vidask::curate {

// What the filter needs of a video's picture.
struct Signature {
  static constexpr int rate = 8;  // Hashes per second.
  static constexpr std::uint64_t blank = 0;

  // Of each frame's coarse pattern of light and dark, within any black bars. Alike frames differ in few bits.
  std::vector<std::uint64_t> hashes;
  double still_share = 0;  // Of the time: nothing moves, though one picture may fade into another.
};

// Needs no model, and is kept in the store.
Signature signature_of(const timeline::Context& context, const timeline::Video& video);

}  // namespace vidask::curate
