#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "vidask/observer.h"

namespace vidask::models::remote {

// Decides when a request may go, so that all of a model's requests back off together. Thread-safe.
class Throttle {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Throttle(int most) : most_(most), allowed_(most) {}

  // The right to have one attempt in flight.
  class Turn {
   public:
    // Waits until `earliest`, for any pause to end, and for room. `observer` can cancel that.
    Turn(Throttle& throttle, Clock::time_point earliest, const Observer& observer);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    // Allows a few more at once.
    void succeed();
    // Pauses every request, and halves how many go at once.
    void back_off(Clock::duration wait);

   private:
    Throttle& throttle_;
    std::int64_t halvings_;
  };

  std::int64_t successes() const;

 private:
  mutable std::mutex mutex_;
  std::condition_variable room_;
  const int most_;
  double allowed_;
  int in_flight_ = 0;
  std::int64_t halvings_ = 0;
  std::int64_t successes_ = 0;
  Clock::time_point paused_until_;
};

}  // namespace vidask::models::remote
