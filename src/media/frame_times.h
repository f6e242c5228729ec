#pragma once

#include <vector>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::media {

// When each frame appears, in order; never empty. Most files need no decoding for this.
std::vector<double> frame_times(const fs::path& path, const Observer& observer = {});

}  // namespace vidask::media
