#include "models/remote/throttle.h"

#include <algorithm>

namespace vidask::models::remote {

Throttle::Turn::Turn(Throttle& throttle, Clock::time_point earliest, const Observer& observer) : throttle_(throttle) {
  std::unique_lock lock(throttle.mutex_);
  while (true) {
    observer.throw_if_cancelled();
    const bool is_time = Clock::now() >= std::max(earliest, throttle.paused_until_);
    if (is_time && throttle.in_flight_ + 1 <= throttle.allowed_) break;
    throttle.room_.wait_for(lock, std::chrono::milliseconds(20));
  }
  ++throttle.in_flight_;
  halvings_ = throttle.halvings_;
}

Throttle::Turn::~Turn() {
  const std::scoped_lock lock(throttle_.mutex_);
  --throttle_.in_flight_;
  throttle_.room_.notify_all();
}

void Throttle::Turn::succeed() {
  const std::scoped_lock lock(throttle_.mutex_);
  ++throttle_.successes_;
  throttle_.allowed_ = std::min<double>(throttle_.most_, throttle_.allowed_ + 1 / throttle_.allowed_);
}

void Throttle::Turn::back_off(Clock::duration wait) {
  const std::scoped_lock lock(throttle_.mutex_);
  throttle_.paused_until_ = std::max(throttle_.paused_until_, Clock::now() + wait);
  // Attempts that were in flight together met the same limit, and halve it once.
  if (halvings_ != throttle_.halvings_) return;
  ++throttle_.halvings_;
  throttle_.allowed_ = std::max(1.0, throttle_.allowed_ / 2);
}

std::int64_t Throttle::successes() const {
  const std::scoped_lock lock(mutex_);
  return successes_;
}

}  // namespace vidask::models::remote
