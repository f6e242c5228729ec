#pragma once

#include <string>
#include <vector>

#include "vidask/types.h"

namespace vidask::media {

// What a reader found in the part of a stream that it went through.
struct Coverage {
  TimeSpan span;                  // From the first thing decoded to the end of the last.
  std::vector<TimeSpan> damaged;  // In order: stretches that were lost, or decoded with errors.
  bool truncated = false;         // The file stops before its stream does.

  bool partial() const { return truncated || !damaged.empty(); }
  // Joins `stretch` to the last damaged one if they touch.
  void add_damage(TimeSpan stretch);
  // Such as "damaged at 3.96-4.12 s; cut short at 8.20 s". Empty unless partial.
  std::string describe() const;
};

}  // namespace vidask::media
