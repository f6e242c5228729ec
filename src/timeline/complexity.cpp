#include "timeline/complexity.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "timeline/complexity_meter.h"
#include "timeline/frame_vectors.h"
#include "timeline/pass.h"

namespace vidask::timeline {
namespace {

void compute_missing(const Context& context, const Video& video, FrameVectors& vectors) {
  // Starting at the last stored second leaves the reader a frame to find even if none is missing.
  int from = 0;
  while (!vectors.at(from).empty() && !vectors.at(from + 1).empty()) ++from;
  Pass<media::Sample> pass(context, video, media::AtRate{1, static_cast<double>(from)}, {vectors.track()}, "Measuring",
                           as_it_is);
  while (const std::optional<media::Sample> sample = pass.next()) {
    vectors.want(static_cast<int>(std::lround(sample->wanted)), sample->frame);
    if (vectors.queued() >= vectors.batch_size()) vectors.compute();
  }
  vectors.finish(pass.coverage());
}

}  // namespace

Complexity complexity_of(const Context& context, const Video& video, std::span<const int> windows) {
  ComplexityMeter meter(windows);
  require_picture(video);
  FrameVectors vectors(context, video);
  if (!vectors.track().finished) compute_missing(context, video, vectors);

  const double end = std::max(vectors.track().until, *video.picture_end);
  for (int second = 0; second <= end; ++second) {
    if (models::Embedding vector = vectors.at(second); !vector.empty()) meter.add(second, std::move(vector));
  }
  Complexity complexity = meter.result();
  complexity.flaws = picture_flaws(context, video, vectors.track());
  return complexity;
}

}  // namespace vidask::timeline
