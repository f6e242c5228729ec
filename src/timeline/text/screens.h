#pragma once

#include <vector>

#include "timeline/text/line_tracker.h"

namespace vidask::timeline {

// Lines that come and go together become one segment, in reading order. A line that was read several times, or also
// in part, counts once. In order of their starts.
std::vector<Segment> screens_of(std::vector<ShownLine> shown);

// Joins segments that have the same text and touch. They must be in order of their starts.
std::vector<Segment> without_repeats(const std::vector<Segment>& segments);

}  // namespace vidask::timeline
