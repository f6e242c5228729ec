#include "timeline/plan/beat_splitter.h"

#include <cmath>
#include <utility>

namespace vidask::timeline {
namespace {

WholeSeconds whole_seconds_in(TimeSpan span) {
  constexpr double rounding = 1e-6;
  return {static_cast<int>(std::ceil(span.start - rounding)), static_cast<int>(std::ceil(span.end - rounding))};
}

}  // namespace

BeatSplitter::BeatSplitter() : shots_([this](const Glimpse& glimpse, bool opens_shot) { take(glimpse, opens_shot); }) {}

std::vector<Beat> BeatSplitter::add(Glimpse glimpse) {
  shots_.add(std::move(glimpse));
  return std::exchange(ended_, {});
}

std::vector<Beat> BeatSplitter::finish() {
  shots_.finish();
  if (open_) ended_.push_back(*std::exchange(open_, std::nullopt));
  return std::exchange(ended_, {});
}

void BeatSplitter::take(const Glimpse& glimpse, bool opens_shot) {
  const auto [change, event_size] = events_.add(glimpse, opens_shot);
  const Beat::Opens opens = opens_shot                                ? Beat::Opens::shot
                            : change == EventDetector::Change::starts ? Beat::Opens::event
                            : change == EventDetector::Change::ends   ? Beat::Opens::calm
                                                                      : Beat::Opens::nothing;
  // A leap in brightness is a flash or a fade.
  constexpr float leap_that_halves_clarity = 4;
  const float leap = std::abs(glimpse.brightness - std::exchange(last_brightness_, glimpse.brightness));
  const float clarity = glimpse.detail / (1 + leap / leap_that_halves_clarity);
  const float novelty = glimpse.is_blank() ? 0 : event_size * glimpse.detail;

  // A video's first frame also stands for the time before it.
  const TimeSpan span{glimpse.frame.time(), glimpse.frame.end()};
  const WholeSeconds seconds = whole_seconds_in({open_ ? span.start : 0, span.end});

  if (opens != Beat::Opens::nothing || seconds.count() > 0 || span.start >= open_->span.start + Beat::longest_seconds) {
    if (open_) ended_.push_back(std::move(*open_));
    open_ = Beat{span, opens, glimpse, seconds, glimpse, clarity, novelty};
    return;
  }
  open_->span.end = span.end;
  if (open_->opens == Beat::Opens::event ? novelty > open_->novelty : clarity > open_->clarity) {
    open_->best = glimpse;
    open_->clarity = clarity;
    open_->novelty = novelty;
  }
}

}  // namespace vidask::timeline
