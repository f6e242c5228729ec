#include "timeline/plan/budget.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <ranges>
#include <tuple>
#include <utility>

namespace vidask::timeline {
namespace {

using store::Moment;

// For each moment, counting from 0.
std::vector<int> shot_numbers(const std::vector<Moment>& moments) {
  std::vector<int> shots;
  shots.reserve(moments.size());
  for (const Moment& moment : moments) shots.push_back(shots.empty() ? 0 : shots.back() + moment.opens_shot);
  return shots;
}

// In order. There are more moments than the budget.
std::vector<int> essential_moments(const std::vector<Moment>& moments, const std::vector<int>& shots, int budget) {
  if (budget == 1) return {0};
  std::vector<int> chosen = {0};
  for (int i = 1; shots.back() < budget && shots[i] < shots.back(); ++i) {
    if (shots[i] != shots[chosen.back()]) {
      chosen.push_back(i);
    } else if (shots[i] > 0 && moments[i].span.length() > moments[chosen.back()].span.length()) {
      chosen.back() = i;
    }
  }
  chosen.push_back(static_cast<int>(moments.size()) - 1);
  return chosen;
}

std::vector<bool> choose(const std::vector<Moment>& moments, const std::vector<int>& shots, int budget) {
  const auto time = [&](int i) { return moments[i].frames.front(); };
  std::priority_queue<std::tuple<double, int, int>> gaps;
  const auto add_gap = [&](int left, int right) {
    if (right > left + 1) gaps.emplace(time(right) - time(left), left, right);
  };

  std::vector<bool> kept(moments.size());
  int previous = 0;
  for (const int i : essential_moments(moments, shots, budget)) {
    kept[i] = true;
    --budget;
    add_gap(std::exchange(previous, i), i);
  }
  for (; budget > 0; --budget) {
    const auto [length, left, right] = gaps.top();
    gaps.pop();
    // A shot that is still unseen wins from anywhere in the middle half.
    const int chosen = std::ranges::min(std::views::iota(left + 1, right), {}, [&](int i) {
      const bool seen = shots[i] == shots[left] || shots[i] == shots[right];
      return std::abs(time(i) - time(left) - length / 2) + (seen ? length / 4 : 0);
    });
    kept[chosen] = true;
    add_gap(left, chosen);
    add_gap(chosen, right);
  }
  return kept;
}

}  // namespace

Budgeted within_budget(std::vector<Moment> moments, int budget) {
  if (budget == 0 || std::ssize(moments) <= budget) return {std::move(moments)};
  const std::vector<int> shots = shot_numbers(moments);
  const std::vector<bool> kept = choose(moments, shots, budget);

  Budgeted result{.unseen = {.shots = shots.back() + 1}};
  int last_shot_seen = -1;
  for (std::size_t i = 0; i < moments.size(); ++i) {
    if (kept[i]) {
      result.unseen.shots -= std::exchange(last_shot_seen, shots[i]) != shots[i];
      result.kept.push_back(std::move(moments[i]));
      continue;
    }
    ++result.unseen.moments;
    // The first moment is always kept.
    if (kept[i - 1]) result.unseen.spans.push_back(moments[i].span);
    result.unseen.spans.back().end = moments[i].span.end;
  }
  return result;
}

}  // namespace vidask::timeline
