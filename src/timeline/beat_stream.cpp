#include "timeline/beat_stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vidask::timeline {
namespace {

// The detectors remember about this much, so a run that continues another finds what that one would have.
constexpr double warm_up_seconds = 6;
// They tell a cut from a flash or a dissolve by what follows it.
constexpr double look_ahead_seconds = 2;

}  // namespace

BeatStream::BeatStream(const Context& context, const Video& video, TimeSpan span, std::vector<store::Track> tracks,
                       const std::string& verb)
    : span_(span),
      pass_(context, video,
            media::EveryFrame{std::max(0.0, span.start - warm_up_seconds), span.end + look_ahead_seconds},
            std::move(tracks), verb, [this](const media::Sample& sample) {
              std::vector<Beat> beats = splitter_.add({sample.frame, media::make_thumbnail(sample.frame)});
              return beats.empty() ? std::nullopt : std::optional(std::move(beats));
            }) {}

std::optional<Beat> BeatStream::next() {
  while (ready_.empty() && !ended_) {
    std::optional<std::vector<Beat>> beats = pass_.next();
    ended_ = !beats;
    if (ended_) beats = splitter_.finish();
    for (Beat& beat : *beats) {
      if (beat.span.end <= span_.start || beat.span.start >= span_.end) continue;
      // The first frame that was decoded claims all the seconds before it.
      if (beat.span.start < span_.start) {
        beat.seconds.first =
            std::clamp(static_cast<int>(std::ceil(span_.start)), beat.seconds.first, beat.seconds.past);
      }
      beat.span = {std::max(beat.span.start, span_.start), std::min(beat.span.end, span_.end)};
      ready_.push_back(std::move(beat));
    }
  }
  if (ready_.empty()) return std::nullopt;
  Beat beat = std::move(ready_.front());
  ready_.pop_front();
  return beat;
}

}  // namespace vidask::timeline
