#pragma once

#include <functional>
#include <string>
#include <vector>

#include "timeline/text/line_patch.h"
#include "timeline/text/print_reader.h"
#include "vidask/types.h"

namespace vidask::timeline {

// A line, for as long as it was on screen.
struct ShownLine {
  TimeSpan span;
  TextLine seen;     // At its clearest.
  std::string text;  // Empty if it is not plain print.
  Image picture;     // With no text: its surroundings at the video's own size, if it is worth another reader's time.
};

// Follows lines from frame to frame, and reads those that are new.
class LineTracker {
 public:
  using WholeFrame = std::function<const Image&()>;

  // `grey` stands for the frame during `span`, and has the same size each time. `whole` gives it at its own size.
  void add(TimeSpan span, Grey grey, const WholeFrame& whole);
  // Ends every line, and starts afresh.
  std::vector<ShownLine> take();

 private:
  struct Followed {
    ShownLine line;
    LinePatch patch;
    bool on_screen = true;
    bool steady = false;  // The patch has been found again.
  };

  bool is_known(const TextLine& line) const;
  std::vector<ShownLine> read_new_lines(TimeSpan span, const Grey& before, const WholeFrame& whole);
  void admit(ShownLine line);

  PrintReader reader_;
  Grey grey_;  // The latest that was searched.
  double last_time_ = 0;
  int still_frames_ = 0;
  std::vector<Followed> followed_;
  std::vector<ShownLine> ended_;
};

}  // namespace vidask::timeline
