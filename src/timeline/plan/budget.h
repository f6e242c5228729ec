#pragma once

#include <vector>

#include "store/store.h"
#include "timeline/captions.h"

namespace vidask::timeline {

struct Budgeted {
  std::vector<store::Moment> kept;
  Unseen unseen;
};

// Keeps at most `budget` moments, or all for 0: the first, the last, one of each shot if there is room for that, and
// then whichever halves the longest stretch of time without one.
Budgeted within_budget(std::vector<store::Moment> moments, int budget);

}  // namespace vidask::timeline
