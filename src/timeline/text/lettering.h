#pragma once

#include <vector>

#include "timeline/text/line_tracker.h"
#include "timeline/video.h"

namespace vidask::timeline {

// Has the captioner read the likeliest `most` of the lines that have a picture: logos, script, text over a busy scene.
// A line keeps no text unless the reply fits it. Throws ErrorCode::network if a service fails a request.
void read_lettering(const Context& context, const Video& video, std::vector<ShownLine>& lines, int most);

}  // namespace vidask::timeline
