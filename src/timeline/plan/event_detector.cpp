#include "timeline/plan/event_detector.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vidask::timeline {
namespace {

using media::Thumbnail;

constexpr float noise_levels = 12;        // A cell that changes by less has not changed.
constexpr float least_block_change = 40;  // Summed over a block's cells: one cell a lot, or a few a little.
constexpr double background_seconds = 1;  // Slower change, such as daylight's, becomes background.
constexpr double still_seconds = 2;
constexpr double settling_seconds = 0.8;  // After a cut, the time it takes to learn what moves.
constexpr double shortest_event_seconds = 0.5;
constexpr float least_share_of_motion = 0.25F;  // In a busy scene only a large event stands out.
constexpr float share_left_at_end = 0.1F;

constexpr int least_peak_over_median = 8;
constexpr float correlation_of_fade = 0.98F;
constexpr float least_gain_of_fade = 0.04F;

}  // namespace

EventDetector::Finding EventDetector::add(const Glimpse& glimpse, bool opens_shot) {
  const double time = glimpse.frame.time();
  Finding finding;
  if (opens_shot) {
    last_active_.fill(-std::numeric_limits<double>::infinity());
    event_.reset();
    shot_start_ = time;
  } else if (starts_event(glimpse)) {
    finding.change = Change::starts;
  }

  if (event_) {
    const Grid<float> change = change_from(event_->before, glimpse.thumbnail);
    for (int block = 0; block < blocks; ++block) finding.size += event_->was_still[block] ? change[block] : 0;
    event_->peak = std::max(event_->peak, finding.size);
    if (finding.size < share_left_at_end * event_->peak) {
      finding.change = Change::ends;
      event_.reset();
    }
  }
  learn(glimpse.thumbnail, opens_shot ? 1 : -std::expm1((last_time_ - time) / background_seconds));
  last_time_ = time;
  return finding;
}

bool EventDetector::starts_event(const Glimpse& glimpse) {
  const double time = glimpse.frame.time();
  const Grid<float> change = change_from(background_, glimpse.thumbnail);
  const auto is_active = [](float levels) { return levels >= least_block_change; };
  if (std::ranges::none_of(change, is_active)) return false;

  const Grid<bool> still = still_blocks(time);
  int fresh = 0;
  int restless = 0;
  for (int block = 0; block < blocks; ++block) {
    restless += time - last_active_[block] < still_seconds;
    if (!is_active(change[block])) continue;
    fresh += still[block];
    last_active_[block] = time;
  }
  if (fresh == 0 || fresh < least_share_of_motion * restless || time - shot_start_ < settling_seconds ||
      (event_ && time - event_->start < shortest_event_seconds) || changes_as_a_whole(glimpse)) {
    return false;
  }
  event_ = Event{background_, still, time};
  return true;
}

// A fade, a dissolve or a move of the camera shows in a few blocks first, but is no event.
bool EventDetector::changes_as_a_whole(const Glimpse& glimpse) const {
  if (glimpse.is_blank()) return true;
  Thumbnail before;
  std::ranges::transform(background_[0], before.y.begin(), [](float level) { return std::lround(level); });
  Thumbnail::Plane change;
  std::ranges::transform(before.y, glimpse.thumbnail.y, change.begin(), [](int a, int b) { return std::abs(a - b); });
  const auto median = change.begin() + change.size() / 2;
  std::ranges::nth_element(change, median);
  if (std::ranges::max(change) < least_peak_over_median * *median) return true;

  // Most of a title card is black, and stays so as it fades.
  return correlation(before, glimpse.thumbnail) > correlation_of_fade &&
         std::abs(gain(before, glimpse.thumbnail) - 1) > least_gain_of_fade;
}

// The neighbours must be still too, or a thing that moves would be a new event in each block that it enters.
EventDetector::Grid<bool> EventDetector::still_blocks(double time) const {
  Grid<bool> still;
  still.fill(true);
  for (int block = 0; block < blocks; ++block) {
    if (time - last_active_[block] >= still_seconds) continue;
    for (int row = std::max(block / columns - 1, 0); row <= std::min(block / columns + 1, rows - 1); ++row) {
      const int column = block % columns;
      for (int near = std::max(column - 1, 0); near <= std::min(column + 1, columns - 1); ++near) {
        still[row * columns + near] = false;
      }
    }
  }
  return still;
}

EventDetector::Grid<float> EventDetector::change_from(const Background& background, const Thumbnail& thumbnail) {
  Background::value_type levels;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = std::abs(thumbnail.y[i] - background[0][i]) + std::abs(thumbnail.u[i] - background[1][i]) +
                std::abs(thumbnail.v[i] - background[2][i]);
  }
  Grid<float> change{};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (levels[i] <= noise_levels) continue;
    change[i / Thumbnail::width / block_side * columns + i % Thumbnail::width / block_side] += levels[i];
  }
  return change;
}

void EventDetector::learn(const Thumbnail& thumbnail, float share) {
  // The copy tells the compiler that the planes do not overlap the background, so it can use vector instructions.
  const std::array planes = {thumbnail.y, thumbnail.u, thumbnail.v};
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    for (std::size_t i = 0; i < planes[plane].size(); ++i) {
      background_[plane][i] += share * (planes[plane][i] - background_[plane][i]);
    }
  }
}

}  // namespace vidask::timeline
