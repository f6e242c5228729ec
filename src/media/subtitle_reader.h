#pragma once

#include <cstddef>
#include <vector>

#include "media/subtitle_tracks.h"
#include "vidask/observer.h"
#include "vidask/types.h"

namespace vidask::media {

inline constexpr std::size_t max_subtitle_file_bytes = std::size_t{64} << 20;

// Cues in order of time, each one line of plain UTF-8. A line of rolling captions comes once, at its first time.
// Cues that cannot be read are reported as a warning.
std::vector<Segment> read_subtitles(const SubtitleTrack& track, const Observer& observer = {});

}  // namespace vidask::media
