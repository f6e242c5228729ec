#pragma once

#include <vector>

#include "vidask/types.h"

namespace vidask {

// How much of a video an answer rests on.
struct Covered {
  TimeSpan span;           // The range that was asked for, or the whole video.
  bool is_whole = true;    // No range was asked for.
  bool is_coarse = false;  // The span was sampled, and not indexed. The members below are set only then.

  int frames = 0;                // That have a caption.
  double largest_gap = 0;        // The most seconds with no such frame.
  std::vector<TimeSpan> closer;  // Where the question pointed, and more frames were taken.
  std::vector<TimeSpan> heard;   // Where speech was listened for, or read from subtitles.
};

}  // namespace vidask
