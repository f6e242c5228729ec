#pragma once

#include <span>
#include <vector>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::media {

// Moves each time back to the keyframe before it, if that is within `reach` seconds. Such a frame is decoded alone,
// where another may need hundreds. The times must not decrease. Reads a few packets for each, or all of a file that
// has no index.
std::vector<double> snap_to_key_frames(const fs::path& path, std::span<const double> times, double reach,
                                       const Observer& observer = {});

}  // namespace vidask::media
