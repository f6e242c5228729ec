#include "timeline/batch_progress.h"

#include <algorithm>
#include <utility>

namespace vidask::timeline {

BatchProgress::BatchProgress(const Context& outer, std::string task, std::size_t videos, int steps_each)
    : outer_(outer.observer),
      context_(outer),
      task_(std::move(task)),
      whole_{task_, 0, static_cast<double>(videos)},
      steps_each_(steps_each) {
  if (videos > 1) context_.observer.on_progress = [this](const Progress& part) { take(part); };
}

void BatchProgress::finish_step() {
  if (whole_.total <= 1) return;
  const std::scoped_lock lock(mutex_);
  whole_.task = task_;
  report(static_cast<double>(++steps_));
}

void BatchProgress::take(const Progress& part) {
  // A model's download is no share of any video.
  if (part.unit == Progress::Unit::bytes) {
    outer_.report(part);
    return;
  }
  const std::scoped_lock lock(mutex_);
  whole_.task = part.task;
  // A step may hold several passes, so the end of one does not end it.
  constexpr double most_of_a_step = 0.99;
  report(static_cast<double>(steps_) + (part.total > 0 ? std::min(part.done / part.total, most_of_a_step) : 0));
}

void BatchProgress::report(double steps) {
  whole_.done = std::clamp(steps / steps_each_, whole_.done, whole_.total);
  outer_.report(whole_);
}

}  // namespace vidask::timeline
