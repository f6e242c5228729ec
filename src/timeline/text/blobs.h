#pragma once

#include <vector>

#include "timeline/text/grey.h"

namespace vidask::timeline {

// Touching pixels that are lighter than what is near them, such as a letter, or a word whose letters run together.
struct Blob {
  Box box;
  int area = 0;
  int runs = 0;  // Of pixels, summed over its rows.
  int peak = 0;  // Its lightest level.
};

// Strokes must be under about 10 pixels thick.
std::vector<Blob> find_light_blobs(const Grey& picture);

}  // namespace vidask::timeline
