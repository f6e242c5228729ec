#pragma once

#include <string>
#include <vector>

#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/results.h"

namespace vidask {

OptionTable caption_source_options(CaptionSource& source);
OptionTable caption_rate_options(double& fps);

// For each video that did not fail, its file's name without the extension -> a caption for each 1 / fps seconds. Warns
// of captions that are too brief to get a place.
std::string to_llovi_json(const std::vector<TrackResult>& videos, double fps, const Observer& observer = {});
std::string to_json(const std::vector<TrackResult>& videos);

}  // namespace vidask
