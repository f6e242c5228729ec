#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "timeline/index.h"
#include "timeline/plan/planner.h"
#include "timeline/portion.h"
#include "timeline/tracks.h"

namespace vidask::timeline {

// Moments with their decoded frames, in order, from one pass over a video.
class MomentSource {
 public:
  virtual ~MomentSource() = default;
  // Not to be called again once it has given nothing.
  virtual std::optional<PlannedMoment> next() = 0;
};

inline double stride_of(const SamplingSettings& settings) {
  return settings.stride_seconds > 0 ? settings.stride_seconds : settings.clip_seconds;
}

// These continue an unfinished plan where it stopped. Each moment is stored before it is given out, and the plan
// is finished by the time that they give nothing.
std::unique_ptr<MomentSource> plan_adaptively(const Context& context, const Video& video, const Range& range,
                                              store::Track& plan, Timings& timings);
std::unique_ptr<MomentSource> plan_densely(const Context& context, const Video& video, const Range& range,
                                           store::Track& plan);
std::unique_ptr<MomentSource> plan_glances(const Context& context, const Video& video, const Portion& portion,
                                           store::Track& plan);

// Decodes the frames of moments that are already planned.
std::unique_ptr<MomentSource> revisit(const Context& context, const Video& video, std::vector<store::Moment> moments);

}  // namespace vidask::timeline
