#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "media/coverage.h"
#include "timeline/parallel_converter.h"
#include "timeline/video.h"

namespace vidask::timeline {

// The frame encoder's vectors for the frames on screen at 0, 1, 2... seconds, which the planner and the complexity
// measure share.
class FrameVectors {
 public:
  FrameVectors(const Context& context, const Video& video);

  const store::Track& track() const { return track_; }
  // Empty if it has not been computed, or if that frame is lost.
  models::Embedding at(int second) const;

  // Queues the frame unless its vector is stored.
  void want(int second, const media::Frame& frame);
  // How many frames to queue before compute().
  std::size_t batch_size() const { return batch_size_; }
  std::size_t queued() const { return frames_.size(); }
  void compute();
  // Records that every frame that can be read has its vector.
  void finish(const media::Coverage& coverage);

 private:
  const Context& context_;
  store::Track track_;
  std::size_t batch_size_;
  std::vector<int> seconds_;
  std::vector<media::Frame> frames_;
  std::optional<ParallelConverter> converter_;
  Image last_image_;
  models::Embedding last_vector_;
};

}  // namespace vidask::timeline
