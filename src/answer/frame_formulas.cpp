#include "answer/frame_formulas.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <set>

namespace vidask::answer {
namespace {

// The arithmetic is that of the tools, in doubles: whole-number division would give other frames.
double place_by(AnswerOptions::Pick formula, double total, double count, double i) {
  using enum AnswerOptions::Pick;
  if (formula == interior) return (i + 1) * (total / (count + 1));
  if (formula == middles) {
    const double part = (total - 1) / count;
    return part / 2 + std::nearbyint(part * i);
  }
  if (count == 1) return 0;
  return i == count - 1 ? total - 1 : i * ((total - 1) / (count - 1));
}

std::size_t on_screen_at(std::span<const double> times, double time) {
  // A rate's step may fall a rounding error short of the frame that it names.
  const auto after = std::ranges::upper_bound(times, time + 1e-6);
  return std::max<std::ptrdiff_t>(after - times.begin(), 1) - 1;
}

}  // namespace

Picks frames_by_formula(AnswerOptions::Pick formula, std::size_t total, std::size_t count) {
  Picks places(std::min(total, count));
  std::iota(places.begin(), places.end(), 0);
  if (total <= count) return places;
  for (std::size_t& place : places) place = static_cast<std::size_t>(place_by(formula, total, count, place));
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

Picks frames_at_rate(std::span<const double> times, TimeSpan span, double fps) {
  Picks places;
  const auto count = std::max(1L, static_cast<long>(span.length() * fps + 1e-6));
  for (long i = 0; i < count; ++i) {
    const std::size_t place = on_screen_at(times, span.start + i / fps);
    if (places.empty() || place != places.back()) places.push_back(place);
  }
  return places;
}

Picks frames_filled_to(std::span<const double> times, std::span<const double> wanted, std::size_t count) {
  std::set<std::size_t> places;
  for (const double time : wanted) places.insert(on_screen_at(times, time));

  std::priority_queue<std::pair<std::size_t, std::size_t>> gaps;  // The length and the start of each.
  std::size_t start = 0;
  for (const std::size_t place : places) {
    gaps.emplace(place - start, start);
    start = place + 1;
  }
  gaps.emplace(times.size() - start, start);
  while (places.size() < std::min(count, times.size())) {
    const auto [length, first] = gaps.top();
    gaps.pop();
    const std::size_t middle = first + length / 2;
    places.insert(middle);
    gaps.emplace(length / 2, first);
    gaps.emplace(length - length / 2 - 1, middle + 1);
  }
  return {places.begin(), places.end()};
}

}  // namespace vidask::answer
