#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "vidask/observer.h"

namespace vidask::cli {

// Turns reports of progress into the text that shows them. Quick work shows nothing. Times are seconds since the start.
class ProgressText {
 public:
  // With `columns`, one line that redraws itself on a terminal. Without, plain lines at growing intervals.
  explicit ProgressText(std::optional<int> columns);

  // Empty when it is too soon for more.
  std::string update(const Progress& progress, double now);
  // Makes way for other output.
  std::string erase();

 private:
  struct Point {
    double time = 0;
    double done = 0;
  };
  // Speed is judged since `start`, which moves up as the work goes on: what was stored already passes at once.
  struct Pace {
    double first_time = 0;
    Point start;
    Point next_start;
  };

  std::optional<double> seconds_left(const Progress& progress, double now);
  std::string bar_line(const Progress& progress, const std::string& figures) const;

  std::optional<int> columns_;
  // By unit and total, since the task of a batch is named after the video in hand.
  std::map<std::pair<Progress::Unit, double>, Pace> paces_;
  double next_showing_;
  bool bar_is_drawn_ = false;
};

}  // namespace vidask::cli
