#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vidask/observer.h"

namespace vidask::curate {

struct Overlap {
  std::size_t original = 0;  // A place among the videos.
  double share = 0;          // Of the copy's distinct frames: those that the original has too, at one offset.
};

// Each video is a Signature's hashes. Gives each one's overlap with an earlier video that is no copy itself, if that
// is `least_share` or more. A frame is looked up by parts of its hash, and compared with a bounded number of others.
std::vector<std::optional<Overlap>> find_copies(std::span<const std::vector<std::uint64_t>> videos, double least_share,
                                                const Observer& observer = {});

}  // namespace vidask::curate
