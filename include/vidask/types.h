#pragma once

#include <string>

namespace vidask {

// Seconds as a player shows them: [start, end).
struct TimeSpan {
  double start = 0;
  double end = 0;

  double length() const { return end - start; }
  bool operator==(const TimeSpan&) const = default;
};

// A caption, a line of speech or a subtitle.
struct Segment {
  double start = 0;
  double end = 0;
  std::string text;

  bool operator==(const Segment&) const = default;
};

enum class Precision {
  fast,  // 8-bit integer products.
  full,  // 32-bit floats throughout, as the reference implementations compute.
};

}  // namespace vidask
