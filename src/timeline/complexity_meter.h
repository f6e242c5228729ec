#pragma once

#include <deque>
#include <span>
#include <vector>

#include "models/encoders.h"
#include "timeline/complexity.h"

namespace vidask::timeline {

// Computes the measure for several windows from vectors given one at a time, and holds only the widest window's.
class ComplexityMeter {
 public:
  static constexpr int widest_window = 10'000;

  // Throws ErrorCode::usage for a window below 1 or above the widest.
  explicit ComplexityMeter(std::span<const int> windows);

  void add(int second, models::Embedding vector);
  // A lone frame has nothing to differ from, so its complexity is 0.
  Complexity result() const;

 private:
  struct Sums {
    double similarity = 0;
    double weight = 0;
  };
  struct Recent {
    int second = 0;
    models::Embedding vector;
    std::vector<Sums> sums;  // For each window, over the neighbours so far.
  };

  static void add_share(const Recent& frame, Complexity& total);

  std::deque<Recent> recent_;
  int reach_ = 0;
  Complexity settled_;
};

}  // namespace vidask::timeline
