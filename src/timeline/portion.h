#pragma once

#include "timeline/range.h"

namespace vidask::timeline {

// Single frames, evenly spread over a range and taken from keyframes where those are near.
struct Glances {
  int count = 0;
  double phase = 0.5;  // Where each lies in its share of the range, from 0 to 1.
};

// What to caption of a video.
struct Portion {
  Range range;
  int budget = 0;   // As in SamplingSettings.
  Glances glances;  // If there are any, they take the place of the settings' method of sampling.
};

inline Portion portion_of(const Settings& settings, const Video& video) {
  return {range_of(settings, video), settings.sampling.budget};
}

}  // namespace vidask::timeline
