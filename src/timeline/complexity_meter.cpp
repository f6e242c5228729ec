#include "timeline/complexity_meter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"

namespace vidask::timeline {

ComplexityMeter::ComplexityMeter(std::span<const int> windows) {
  for (const int window : windows) {
    if (window < 1 || window > widest_window) {
      fail(ErrorCode::usage, "a complexity window must be from 1 to {} frames, not {}", widest_window, window);
    }
    settled_.windows.push_back({window});
    reach_ = std::max(reach_, window);
  }
}

void ComplexityMeter::add(int second, models::Embedding vector) {
  Recent frame{second, std::move(vector), std::vector<Sums>(settled_.windows.size())};
  int distance = static_cast<int>(recent_.size());
  for (Recent& earlier : recent_) {
    // Rounding must not make a still video's complexity negative.
    const double cosine = std::min(1.0F, models::cosine(earlier.vector, frame.vector));
    for (std::size_t i = 0; i < frame.sums.size(); ++i) {
      const int window = settled_.windows[i].window;
      if (distance > window) continue;
      const double weight = std::exp(-distance / (2.0 * window));
      for (Sums* sums : {&earlier.sums[i], &frame.sums[i]}) {
        sums->similarity += weight * cosine;
        sums->weight += weight;
      }
    }
    --distance;
  }
  recent_.push_back(std::move(frame));
  ++settled_.frames;
  if (std::ssize(recent_) > reach_) {
    add_share(recent_.front(), settled_);
    recent_.pop_front();
  }
}

void ComplexityMeter::add_share(const Recent& frame, Complexity& total) {
  for (std::size_t i = 0; i < frame.sums.size(); ++i) {
    const double share = frame.sums[i].weight > 0 ? 1 - frame.sums[i].similarity / frame.sums[i].weight : 0;
    total.windows[i].duration += share;
    if (i == 0) total.curve.push_back({frame.second, 100 * share});
  }
}

Complexity ComplexityMeter::result() const {
  Complexity total = settled_;
  for (const Recent& frame : recent_) add_share(frame, total);
  for (Complexity::AtWindow& at : total.windows) at.density = 100 * at.duration / std::max(total.frames, 1);
  return total;
}

}  // namespace vidask::timeline
