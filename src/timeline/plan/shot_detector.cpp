#include "timeline/plan/shot_detector.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

namespace vidask::timeline {
namespace {

constexpr float least_cut = 0.15F;                // Relative difference.
constexpr float least_cut_beyond_motion = 0.07F;  // Keeps a jerky pan from being a row of cuts.
constexpr float least_cut_between_blanks = 100;   // Levels: from black to white.
// Times the steps between the frames around it. In fast action those are large too, so less is asked of the faster
// side if the pictures are also unrelated.
constexpr float cut_over_motion = 2.2F;
constexpr float cut_over_fast_motion = 1.3F;
constexpr float correlation_of_unrelated = 0.6F;

constexpr float least_growth_of_fade = 1.3F;  // Of contrast, in two frames. After a flash there is none.

constexpr double samples_a_second = 8;
constexpr std::size_t longest_dissolve_samples = 16;
constexpr float least_dissolve = 0.25F;
constexpr float most_distance_from_mix = 0.42F;
constexpr double seconds_between_dissolves = 1;

}  // namespace

void ShotDetector::add(Glimpse glimpse) {
  ahead_.push_back(std::move(glimpse));
  if (ahead_.size() == shortest_shot_frames) decide();
}

void ShotDetector::finish() {
  while (!ahead_.empty()) decide();
}

void ShotDetector::decide() {
  const Glimpse& now = ahead_.front();
  const bool blank = now.is_blank();
  const bool cut = frames_in_shot_ >= shortest_shot_frames && ahead_.size() == shortest_shot_frames && is_cut();
  if (cut || blank) sampled_.clear();
  const bool dissolved = !blank && ends_dissolve(now);
  // The blank of a fade is no shot of its own: it stays with the picture that fades.
  const bool fades_in = blank_frames_ > 0 && ahead_.back().contrast > least_growth_of_fade * now.contrast;
  const bool emerges = !blank && shot_has_picture_ && (fades_in || blank_frames_ == shortest_shot_frames);

  const bool opens_shot = behind_.empty() || cut || dissolved || emerges;
  if (opens_shot) frames_in_shot_ = 0;
  shot_has_picture_ = !blank || (shot_has_picture_ && !opens_shot);
  frames_in_shot_ = std::min(frames_in_shot_ + 1, shortest_shot_frames);
  on_frame_(now, opens_shot);

  behind_.push_back({now.thumbnail, now.contrast, now.frame.time()});
  if (behind_.size() > shortest_shot_frames) behind_.pop_front();
  blank_frames_ = blank ? std::min(blank_frames_ + 1, shortest_shot_frames) : 0;
  ahead_.pop_front();
}

bool ShotDetector::is_cut() const {
  const Past& last = behind_.back();
  const Glimpse& now = ahead_.front();
  // Any step is large beside the contrast of a blank.
  if (blank_frames_ > 0 && now.is_blank() && difference(last.thumbnail, now.thumbnail) < least_cut_between_blanks)
    return false;
  // A flash differs from the frame before it too, but only across a cut does every frame differ from every other.
  for (const Past& before : std::views::reverse(behind_)) {
    for (const Glimpse& after : ahead_) {
      const float levels = difference(before.thumbnail, after.thumbnail);
      if (relative(levels, before.contrast, after.contrast) < least_cut) return false;
    }
  }

  std::vector<float> steps;
  for (std::size_t i = 1; i < shortest_shot_frames; ++i) {
    steps.push_back(difference(behind_[i - 1].thumbnail, behind_[i].thumbnail));
    steps.push_back(difference(ahead_[i - 1].thumbnail, ahead_[i].thumbnail));
  }
  // The largest step is passed over, since a cut may come with a flash or a blended frame.
  std::ranges::sort(steps, std::greater());
  const float step = difference(last.thumbnail, now.thumbnail);
  const bool stands_out = step > cut_over_motion * steps[1] ||
                          (step > cut_over_fast_motion * steps[1] && step > cut_over_motion * steps[2] &&
                           correlation(last.thumbnail, now.thumbnail) < correlation_of_unrelated);
  return stands_out && relative(difference_beyond_motion(last.thumbnail, now.thumbnail), last.contrast, now.contrast) >
                           least_cut_beyond_motion;
}

// In a dissolve, the picture halfway between two unrelated ones is their mix.
bool ShotDetector::ends_dissolve(const Glimpse& now) {
  const double time = now.frame.time();
  const auto slot = [](double seconds) { return std::floor(seconds * samples_a_second); };
  if (!sampled_.empty() && slot(time) == slot(sampled_.back().time)) return false;
  sampled_.push_back({now.thumbnail, now.contrast, time});
  if (sampled_.size() > longest_dissolve_samples + 1) sampled_.pop_front();

  const std::size_t newest = sampled_.size() - 1;
  for (std::size_t length = 2; length <= newest; length *= 2) {
    const Past& start = sampled_[newest - length];
    const float levels = difference(start.thumbnail, now.thumbnail);
    if (relative(levels, start.contrast, now.contrast) > least_dissolve &&
        distance_from_mix(start.thumbnail, sampled_[newest - length / 2].thumbnail, now.thumbnail) <
            most_distance_from_mix &&
        std::min(start.contrast, now.contrast) > std::max(start.contrast, now.contrast) / 4 &&
        correlation(start.thumbnail, now.thumbnail) < correlation_of_unrelated) {
      return time - std::exchange(last_blend_, time) > seconds_between_dissolves;
    }
  }
  return false;
}

}  // namespace vidask::timeline
