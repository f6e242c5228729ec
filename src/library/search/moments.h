#pragma once

#include <cstdint>
#include <vector>

#include "store/search_tables.h"

namespace vidask::library {

// A passage that was found for a query.
struct Hit : store::Passage {
  std::int64_t video = 0;
  float score = 0;
  enum class Fit { none, loose, close };
  Fit fit = Fit::close;
};

inline constexpr double longest_merged_seconds = 30;

// The best `count` moments, best first; no two of one video overlap. Each is its best hit, which swallows the hits
// that it touches, and grows over those that are nearly as good.
std::vector<Hit> merge_into_moments(std::vector<Hit> hits, std::size_t count);

}  // namespace vidask::library
