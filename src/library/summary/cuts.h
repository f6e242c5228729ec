#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "vidask/types.h"

namespace vidask::library {

// A moment, as a point that lies near those that are like it. All have the same dimensions.
struct Point {
  TimeSpan span;
  std::vector<float> place;
};

struct ChapterRule {
  std::size_t most = 1;
  double shortest = 0;  // In seconds.
  // Neighbours whose centres are closer than this, squared, are joined even if there are few enough chapters.
  double least_difference = 0;
};

// The points that open chapters, starting with 0. Neighbours are joined by Ward's rule: first the pair whose joining
// adds least to the spread within chapters, with each point weighed by its length. Short pairs are favoured.
std::vector<std::size_t> cut_chapters(std::span<const Point> points, const ChapterRule& rule);

// The point that is nearest to their centre.
std::size_t most_typical(std::span<const Point> points);

}  // namespace vidask::library
