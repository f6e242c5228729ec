#include "media/coverage.h"

#include <algorithm>
#include <format>
#include "base/listing.h"

namespace vidask::media {

void Coverage::add_damage(TimeSpan stretch) {
  constexpr double touching = 1e-3;
  if (!damaged.empty() && stretch.start <= damaged.back().end + touching) {
    damaged.back().end = std::max(damaged.back().end, stretch.end);
  } else {
    damaged.push_back(stretch);
  }
}

std::string Coverage::describe() const {
  constexpr std::size_t most_listed = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(damaged.size(), most_listed); ++i) {
    text += std::format("{}{:.2f}-{:.2f} s", i == 0 ? "damaged at " : ", ", damaged[i].start, damaged[i].end);
  }
  if (damaged.size() > most_listed) text += std::format(" and {} more places", damaged.size() - most_listed);
  if (truncated) extend(text, "; ", std::format("cut short at {:.2f} s", span.end));
  return text;
}

}  // namespace vidask::media
