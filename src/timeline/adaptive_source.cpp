#include <algorithm>
#include <deque>
#include <utility>

#include "base/stopwatch.h"
#include "timeline/beat_stream.h"
#include "timeline/frame_vectors.h"
#include "timeline/moment_source.h"
#include "timeline/shot_track.h"

namespace vidask::timeline {
namespace {

// No cell of a still picture's thumbnail moves by more than this under the noise of compression.
constexpr int levels_of_stillness = 4;

double last_frame_picked(store::Store& store, const store::Track& plan, const Range& range) {
  const std::vector<store::Moment> moments = store.moments(plan);
  return moments.empty() ? range.start : moments.back().frames.back();
}

class AdaptiveSource : public MomentSource {
 public:
  AdaptiveSource(const Context& context, const Video& video, const Range& range, store::Track& plan, Timings& timings)
      : context_(context),
        video_(video),
        is_whole_(range.is_whole()),
        plan_(plan),
        timings_(timings),
        vectors_(context, video),
        has_every_vector_(is_whole_ && plan.until == 0),
        planner_(context.settings.sampling.max_gap, last_frame_picked(context.store, plan, range)),
        beats_(context, video, {std::max(plan.until, range.start), range.end}, {plan, vectors_.track()}, "Indexing") {}

  std::optional<PlannedMoment> next() override {
    while (!plan_.finished) {
      if (waiting_.empty() && !read_batch()) return finish();
      const auto [beat, second] = std::move(waiting_.front());
      waiting_.pop_front();
      if (std::optional<PlannedMoment> ended =
              planner_.add(beat, second ? vectors_.at(*second) : models::Embedding{})) {
        plan_.until = beat.span.start;
        context_.store.save_moments(plan_, {ended->moment});
        return ended;
      }
    }
    return std::nullopt;
  }

 private:
  struct Waiting {
    Beat beat;
    std::optional<int> second;  // Whose vector stands for it.
  };

  // The frame encoder is fastest on several frames, so beats wait until a batch is full.
  bool read_batch() {
    while (vectors_.queued() < vectors_.batch_size() && waiting_.size() < frames_to_hold(video_)) {
      std::optional<Beat> beat = beats_.next();
      if (!beat) break;
      const std::optional<int> second = request_vector(*beat);
      waiting_.push_back({std::move(*beat), second});
    }
    const Stopwatch watch;
    vectors_.compute();
    timings_.frame_vectors += watch.seconds();
    return !waiting_.empty();
  }

  // Where nothing has moved, the last vector serves the planner. It is not stored for the later second, so the
  // complexity measure computes the true one if it is asked for.
  std::optional<int> request_vector(const Beat& beat) {
    if (beat.seconds.count() == 0) return std::nullopt;
    const bool still =
        last_embedded_ && largest_difference(*last_embedded_, beat.first.thumbnail) <= levels_of_stillness;
    if (!still) {
      last_embedded_ = beat.first.thumbnail;
      last_second_ = beat.seconds.first;
      vectors_.want(beat.seconds.first, beat.first.frame);
    }
    if (still || beat.seconds.count() > 1) has_every_vector_ = false;
    return last_second_;
  }

  std::optional<PlannedMoment> finish() {
    std::optional<PlannedMoment> last = planner_.finish();
    mark_finished(plan_, beats_.coverage());
    context_.store.save_moments(plan_, last ? std::vector{last->moment} : std::vector<store::Moment>{});
    if (is_whole_) store_shots_of_plan(context_, video_, plan_, beats_.coverage());
    if (has_every_vector_) vectors_.finish(beats_.coverage());
    return last;
  }

  const Context& context_;
  const Video& video_;
  bool is_whole_;
  store::Track& plan_;
  Timings& timings_;
  FrameVectors vectors_;
  bool has_every_vector_;
  std::optional<media::Thumbnail> last_embedded_;
  int last_second_ = 0;
  Planner planner_;
  std::deque<Waiting> waiting_;
  BeatStream beats_;
};

}  // namespace

std::unique_ptr<MomentSource> plan_adaptively(const Context& context, const Video& video, const Range& range,
                                              store::Track& plan, Timings& timings) {
  return std::make_unique<AdaptiveSource>(context, video, range, plan, timings);
}

}  // namespace vidask::timeline
