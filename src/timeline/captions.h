#pragma once

#include <string>
#include <vector>

#include "timeline/video.h"

namespace vidask::timeline {

struct CaptionedMoment {
  TimeSpan span;
  std::vector<double> frames;  // The own times of the frames that the caption saw: at least one, in order.
  std::string text;
};

// What a budget left out.
struct Unseen {
  int moments = 0;
  int shots = 0;  // Those with no caption at all.
  std::vector<TimeSpan> spans;
};

struct Captions {
  std::vector<CaptionedMoment> moments;  // In order of time.
  Unseen unseen;
  Flaws flaws;
};

// Throws ErrorCode::bad_input for a file with no picture.
Captions captions_of(const Context& context, const Video& video);

}  // namespace vidask::timeline
