#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "vidask/types.h"

namespace vidask::answer {

// "Just before the title": a place in the video that is named by what happens there.
struct Landmark {
  enum class Side { before, after };
  Side side = Side::before;
  bool adjacent = false;  // "Just", "right" or "immediately".
  std::string event;

  bool operator==(const Landmark&) const = default;
};

// What an English question says about where its answer is.
struct TimeCues {
  enum class Lean { none, early, late };

  // From "at 1:30", "in the last 10 seconds" or "at the end". It may lie past the video's end.
  std::optional<TimeSpan> window;
  Lean lean = Lean::none;    // From "the first car" or "the last visitor".
  std::string leaning_word;  // "car" or "visitor".
  std::optional<Landmark> landmark;
};

// "The end" and "the first 5 seconds" are those of the stretch that is asked about; "1:30" is by the video's clock.
TimeCues read_time_cues(std::string_view question, double end, double start = 0);

}  // namespace vidask::answer
