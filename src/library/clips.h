#pragma once

#include "base/files.h"
#include "vidask/observer.h"
#include "vidask/types.h"

namespace vidask::library {

// Makes the folder. Call it before long work, to find out early that it cannot be written to.
void prepare_clip_folder(const fs::path& folder);

// Saves a moment in `folder`, under the video's name and the times. If that name holds the same clip it is left as it
// is, and if it holds anything else a number is added.
fs::path save_clip(const fs::path& video, TimeSpan span, const fs::path& folder, int threads, const Observer& observer);

}  // namespace vidask::library
