#pragma once

#include <vector>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::media {

// When each frame appears, in order. Reads every packet and decodes none.
std::vector<double> frame_times(const fs::path& path, const Observer& observer = {});

}  // namespace vidask::media
