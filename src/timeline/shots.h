#pragma once

#include <vector>

#include "timeline/video.h"

namespace vidask::timeline {

struct Shots {
  std::vector<TimeSpan> spans;
  Flaws flaws;
};

// Needs no model. Throws ErrorCode::bad_input for a file with no picture.
Shots shots_of(const Context& context, const Video& video);
bool has_shots(const Context& context, const Video& video);

}  // namespace vidask::timeline
