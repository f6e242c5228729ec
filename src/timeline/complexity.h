#pragma once

#include <span>
#include <vector>

#include "timeline/video.h"

namespace vidask::timeline {

inline constexpr int default_complexity_window = 10;

// The measure of the VideoAds paper.
struct Complexity {
  struct AtWindow {
    int window = 0;       // d, in frames to each side.
    double duration = 0;  // D_cpx
    double density = 0;   // V_cpx = 100 D_cpx / frames
  };

  struct Second {
    int time = 0;
    double change = 0;  // 100 times its frame's part of D_cpx, so their mean is V_cpx.
  };

  int frames = 0;                 // One for each second.
  std::vector<AtWindow> windows;  // In the order that they were asked for.
  std::vector<Second> curve;      // At the first window.
  Flaws flaws;
};

// Throws ErrorCode::bad_input for a file with no picture.
Complexity complexity_of(const Context& context, const Video& video, std::span<const int> windows);

}  // namespace vidask::timeline
