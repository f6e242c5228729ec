#include "timeline/frame_vectors.h"

#include <algorithm>
#include <string>
#include <utility>

#include "timeline/pass.h"

namespace vidask::timeline {

using models::FrameEncoder;

FrameVectors::FrameVectors(const Context& context, const Video& video)
    : context_(context),
      track_(context.store.track(
          video.stored, store::Track::Kind::frame_vectors,
          context.models.identity<FrameEncoder>(context.settings.models.frame_encoder, context.observer))),
      batch_size_(std::min<std::size_t>(4 * context.models.pool().size(), frames_to_hold(video))) {}

models::Embedding FrameVectors::at(int second) const { return context_.store.vector(track_, std::to_string(second)); }

void FrameVectors::want(int second, const media::Frame& frame) {
  if (!at(second).empty()) return;
  seconds_.push_back(second);
  frames_.push_back(frame);
}

void FrameVectors::compute() {
  if (frames_.empty()) return;
  auto& encoder = context_.models.get<FrameEncoder>(context_.settings.models.frame_encoder, context_.observer);
  if (!converter_) converter_.emplace(encoder.image_fit(), context_.models.pool());

  // Slides and screen recordings repeat a picture exactly, and so repeat its vector.
  std::vector<Image> fresh;
  std::vector<bool> repeats;
  for (Image& image : converter_->convert(std::exchange(frames_, {}))) {
    repeats.push_back(image == (fresh.empty() ? last_image_ : fresh.back()));
    if (!repeats.back()) fresh.push_back(std::move(image));
  }
  std::vector<models::Embedding> vectors;
  if (!fresh.empty()) {
    vectors = encoder.embed(fresh);
    last_image_ = std::move(fresh.back());
  }

  std::vector<store::KeyedVector> keyed;
  auto next = vectors.begin();
  for (std::size_t i = 0; i < seconds_.size(); ++i) {
    if (!repeats[i]) last_vector_ = std::move(*next++);
    keyed.emplace_back(std::to_string(seconds_[i]), last_vector_);
  }
  seconds_.clear();
  context_.store.add_vectors(track_, keyed);
}

void FrameVectors::finish(const media::Coverage& coverage) {
  compute();
  mark_finished(track_, coverage);
  context_.store.save(track_);
}

}  // namespace vidask::timeline
