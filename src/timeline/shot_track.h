#pragma once

#include "media/coverage.h"
#include "timeline/tracks.h"

namespace vidask::timeline {

// Part of the recipe of shots and of adaptive plans. Raise it when the detectors or the planner change their results.
inline constexpr std::string_view planning_version = "planning 1";

// An adaptive plan holds the shots too, so storing them with it spares a later pass over the video.
void store_shots_of_plan(const Context& context, const Video& video, const store::Track& plan,
                         const media::Coverage& coverage);

}  // namespace vidask::timeline
