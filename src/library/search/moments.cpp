#include "library/search/moments.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace vidask::library {
namespace {

constexpr double longest_pause = 1;
constexpr float nearly_as_good = 0.8F;

bool touch(TimeSpan a, TimeSpan b) { return a.start <= b.end + longest_pause && b.start <= a.end + longest_pause; }

TimeSpan hull(TimeSpan a, TimeSpan b) { return {std::min(a.start, b.start), std::max(a.end, b.end)}; }

// Takes from `others`, which are best first, all that belongs with `best`.
Hit grow(Hit best, std::vector<const Hit*>& others) {
  TimeSpan reach = best.span;
  for (bool grew = true; grew;) {
    const TimeSpan before = reach;
    std::erase_if(others, [&](const Hit* other) {
      if (!touch(reach, other->span)) return false;
      if (other->score >= nearly_as_good * best.score) {
        reach = hull(reach, other->span);
        const TimeSpan both = hull(best.span, other->span);
        if (both.length() <= longest_merged_seconds) best.span = both;
      }
      return true;
    });
    grew = reach != before;
  }
  return best;
}

}  // namespace

std::vector<Hit> merge_into_moments(std::vector<Hit> hits, std::size_t count) {
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tuple(-hit.score, hit.video, hit.span.start); });
  std::map<std::int64_t, std::vector<const Hit*>> unclaimed;
  for (const Hit& hit : hits) unclaimed[hit.video].push_back(&hit);

  std::vector<Hit> moments;
  for (const Hit& hit : hits) {
    if (moments.size() == count) break;
    std::vector<const Hit*>& others = unclaimed[hit.video];
    if (others.empty() || others.front() != &hit) continue;
    others.erase(others.begin());
    moments.push_back(grow(hit, others));
  }
  return moments;
}

}  // namespace vidask::library
