#pragma once

#include <limits>
#include <string>
#include <vector>

#include "timeline/video.h"

namespace vidask::timeline {

// The part of a video that work is confined to. One that reaches the video's end has no end of its own, so that it
// takes in whatever the file holds past its stated length.
struct Range : TimeSpan {
  Range() : TimeSpan{0, std::numeric_limits<double>::infinity()} {}
  Range(TimeSpan span, const Video& video);

  bool is_whole() const { return *this == Range(); }
  bool overlaps(TimeSpan span) const;
  TimeSpan clip(TimeSpan span) const;
  // Those that overlap it, clipped.
  std::vector<Segment> clip(std::vector<Segment> segments) const;
  // Ends the recipe of what is stored for it. Empty for the whole video.
  std::string recipe() const;
};

// Throws ErrorCode::usage unless Settings::from lies before Settings::to.
void check_range(const Settings& settings);
// What the settings ask for. Throws ErrorCode::usage if that starts after the video's end.
Range range_of(const Settings& settings, const Video& video);

}  // namespace vidask::timeline
