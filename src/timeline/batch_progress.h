#pragma once

#include <cstddef>
#include <mutex>
#include <string>

#include "timeline/context.h"

namespace vidask::timeline {

// Tells how far a batch of videos has come as a whole. The work on one video keeps its name in the reports, but is
// counted as a share of the batch. A batch of one is left to report for itself.
class BatchProgress {
 public:
  // Each video takes `steps_each` steps, in any order. `task` names the work between steps.
  BatchProgress(const Context& outer, std::string task, std::size_t videos, int steps_each = 1);

  // To do the work with.
  const Context& context() const { return context_; }
  void finish_step();

 private:
  void take(const Progress& part);
  void report(double steps);

  const Observer& outer_;
  Context context_;
  std::mutex mutex_;
  std::string task_;
  Progress whole_;
  int steps_each_;
  std::size_t steps_ = 0;
};

}  // namespace vidask::timeline
