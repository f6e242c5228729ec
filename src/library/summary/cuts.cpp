#include "library/summary/cuts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace vidask::library {
namespace {

double squared_distance(const std::vector<float>& a, const std::vector<float>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus(),
                               [](float x, float y) { return (x - y) * (x - y); });
}

double weight_of(const Point& point) { return std::max(point.span.length(), 1e-3); }

// The centre of both, over the time of both.
void absorb(Point& first, const Point& second) {
  const auto share = static_cast<float>(weight_of(second) / (weight_of(first) + weight_of(second)));
  for (std::size_t i = 0; i < first.place.size(); ++i) first.place[i] += share * (second.place[i] - first.place[i]);
  first.span.end = std::max(first.span.end, second.span.end);
}

class Joiner {
 public:
  Joiner(std::span<const Point> points, const ChapterRule& rule) : rule_(rule) {
    for (const Point& point : points) runs_.emplace(runs_.size(), point);
    for (auto run = runs_.begin(); run != runs_.end(); ++run) list_seam(run);
  }

  std::vector<std::size_t> starts() {
    while (runs_.size() > rule_.most) join(runs_.find(seams_.begin()->second));
    // Few seams are left, so each search is short.
    while (true) {
      const auto seam = std::ranges::find_if(seams_, [&](const Seam& each) { return is_needless(each.second); });
      if (seam == seams_.end()) break;
      join(runs_.find(seam->second));
    }
    const auto keys = std::views::keys(runs_);
    return {keys.begin(), keys.end()};
  }

 private:
  using Runs = std::map<std::size_t, Point>;
  using Seam = std::pair<double, std::size_t>;  // The cost of joining, and the later run.

  static Seam seam_before(Runs::iterator run) {
    const Point& before = std::prev(run)->second;
    const double weight = 1 / (1 / weight_of(before) + 1 / weight_of(run->second));
    // Else brief oddities, such as the screens of the credits, take most of the chapters.
    const double unevenness = std::sqrt(weight_of(before) + weight_of(run->second));
    return {unevenness * weight * squared_distance(before.place, run->second.place), run->first};
  }
  bool has_seam(Runs::iterator run) { return run != runs_.begin() && run != runs_.end(); }
  void list_seam(Runs::iterator run) {
    if (has_seam(run)) seams_.insert(listed_[run->first] = seam_before(run));
  }

  bool is_needless(std::size_t later) const {
    const auto run = runs_.find(later);
    const Point& before = std::prev(run)->second;
    return std::min(before.span.length(), run->second.span.length()) < rule_.shortest ||
           squared_distance(before.place, run->second.place) < rule_.least_difference;
  }

  void join(Runs::iterator run) {
    const auto before = std::prev(run);
    const auto after = std::next(run);
    for (const auto each : {before, run, after}) {
      if (has_seam(each)) seams_.erase(listed_[each->first]);
    }
    absorb(before->second, run->second);
    runs_.erase(run);
    list_seam(before);
    list_seam(after);
  }

  ChapterRule rule_;
  Runs runs_;  // By their first points.
  std::set<Seam> seams_;
  std::map<std::size_t, Seam> listed_;
};

}  // namespace

std::vector<std::size_t> cut_chapters(std::span<const Point> points, const ChapterRule& rule) {
  return Joiner(points, rule).starts();
}

std::size_t most_typical(std::span<const Point> points) {
  Point centre = points.front();
  for (const Point& point : points.subspan(1)) absorb(centre, point);
  const auto distance = [&](const Point& point) { return squared_distance(point.place, centre.place); };
  return std::ranges::min_element(points, {}, distance) - points.begin();
}

}  // namespace vidask::library
