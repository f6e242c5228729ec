#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "media/frame_stream.h"
#include "timeline/tracks.h"

namespace vidask::timeline {

// How many decoded frames one stage may hold: about 100 MB of them.
inline std::size_t frames_to_hold(const Video& video) {
  constexpr int pixels = 64 << 20;
  return std::clamp(pixels / std::max(video.frame_pixels, 1), 2, 32);
}

// One streaming decode that reports its progress and records the damage that it meets in `tracks`.
template <class Item>
class Pass {
 public:
  // `prepare` runs on the decoding thread. `verb` is such as "Indexing".
  Pass(const Context& context, const Video& video, media::FrameSelection selection, std::vector<store::Track> tracks,
       const std::string& verb, typename media::FrameStream<Item>::Prepare prepare)
      : context_(context),
        tracks_(std::move(tracks)),
        progress_{verb + " " + video.path.filename().string(), 0, end_of(selection, video), Progress::Unit::seconds},
        stream_(
            video.path, std::move(selection), context.models.pool(),
            [this, prepare = std::move(prepare)](const media::Sample& sample) -> std::optional<Step> {
              std::optional<Item> item = prepare(sample);
              if (!item) return std::nullopt;
              // This thread is the reader's own, so it may look at the coverage so far.
              return Step{std::move(*item), sample.frame.time(), news_.take(stream_.coverage())};
            },
            context.observer, frames_to_hold(video) / 2) {}

  std::optional<Item> next() {
    context_.observer.throw_if_cancelled();
    std::optional<Step> step = stream_.next();
    const std::vector<TimeSpan> damage = step ? std::move(step->damage) : news_.take(stream_.coverage());
    for (const store::Track& track : tracks_) context_.store.add_damage(track, damage);
    progress_.done = step ? std::min(step->time, progress_.total) : progress_.total;
    context_.observer.report(progress_);
    return step ? std::optional(std::move(step->item)) : std::nullopt;
  }

  // Only once next() has returned nothing.
  const media::Coverage& coverage() const { return stream_.coverage(); }

 private:
  static double end_of(const media::FrameSelection& selection, const Video& video) {
    const double end = video.picture_end.value_or(0);
    const auto* every = std::get_if<media::EveryFrame>(&selection);
    return every != nullptr ? std::min(end, every->to) : end;
  }

  struct Step {
    Item item;
    double time = 0;
    std::vector<TimeSpan> damage;
  };

  const Context& context_;
  std::vector<store::Track> tracks_;
  Progress progress_;
  DamageNews news_;
  media::FrameStream<Step> stream_;
};

// For a pass that only hands its samples on.
inline std::optional<media::Sample> as_it_is(const media::Sample& sample) { return sample; }

}  // namespace vidask::timeline
