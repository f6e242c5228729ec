#include "timeline/beat_stream.h"

#include <algorithm>
#include <utility>

namespace vidask::timeline {
namespace {

// The detectors remember about this much, so a run that continues another finds what that one would have.
constexpr double warm_up_seconds = 6;

}  // namespace

BeatStream::BeatStream(const Context& context, const Video& video, double from, std::vector<store::Track> tracks,
                       const std::string& verb)
    : from_(from),
      pass_(context, video, media::EveryFrame{std::max(0.0, from - warm_up_seconds)}, std::move(tracks), verb,
            [this](const media::Sample& sample) {
              std::vector<Beat> beats = splitter_.add({sample.frame, media::make_thumbnail(sample.frame)});
              return beats.empty() ? std::nullopt : std::optional(std::move(beats));
            }) {}

std::optional<Beat> BeatStream::next() {
  while (ready_.empty() && !ended_) {
    std::optional<std::vector<Beat>> beats = pass_.next();
    ended_ = !beats;
    if (ended_) beats = splitter_.finish();
    for (Beat& beat : *beats) {
      if (beat.span.end <= from_) continue;
      beat.span.start = std::max(beat.span.start, from_);
      ready_.push_back(std::move(beat));
    }
  }
  if (ready_.empty()) return std::nullopt;
  Beat beat = std::move(ready_.front());
  ready_.pop_front();
  return beat;
}

}  // namespace vidask::timeline
