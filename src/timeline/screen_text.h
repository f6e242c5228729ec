#pragma once

#include <vector>

#include "timeline/range.h"

namespace vidask::timeline {

// Words that are written in the picture: titles, end cards, prices, slides.
struct ScreenText {
  // In order of their starts. Each is what one screen says, with its lines joined by spaces, and when it is shown.
  std::vector<Segment> segments;
  Flaws flaws;
};

// Empty for a file with no picture, and when the settings turn the track off.
ScreenText screen_text_of(const Context& context, const Video& video);
// In `range`, whatever the settings' own.
ScreenText screen_text_of(const Context& context, const Video& video, const Range& range);
// How much of the range that would have to read.
double seconds_unread(const Context& context, const Video& video, const Range& range);

}  // namespace vidask::timeline
