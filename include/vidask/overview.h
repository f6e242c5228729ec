#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vidask/results.h"

namespace vidask {

// All that is known of one video, for showing beside a player.
struct Overview {
  struct Complexity {
    double value = 0;           // VideoAds' V_cpx.
    std::vector<double> curve;  // Its value at each second; 0 where the picture is lost.
  };

  Outcome outcome;  // If it failed, the rest is empty.
  double duration = 0;
  std::vector<TimeSpan> shots;  // Empty for sound alone, and where they have not been looked for. So is the next.
  std::optional<Complexity> complexity;
  std::vector<Segment> captions;
  std::vector<Segment> speech;
  std::vector<Segment> screen_text;
};

// The frame that stands for a shot.
struct Thumbnail {
  double at = 0;
  int size = 200;
};
inline Thumbnail thumbnail_of(TimeSpan shot) { return {(shot.start + shot.end) / 2}; }

std::string to_json(const Overview& overview);

}  // namespace vidask
