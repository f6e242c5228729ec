#include "media/wanted_times.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.h"
#include "media/ffmpeg.h"
#include "media/probe.h"

namespace vidask::media {
namespace {

void check_time(double time) {
  if (!std::isfinite(time)) fail(ErrorCode::usage, "{} is not a time", time);
}

AtTimes middles_of_parts(int count, const fs::path& path, const Observer& observer) {
  if (count < 1) fail(ErrorCode::usage, "the number of frames must be at least 1, not {}", count);
  if (count > max_spread_count)
    fail(ErrorCode::limit, "{} frames were asked for; the limit is {}", count, max_spread_count);
  const double length = probe(path, observer).video.value_or(VideoInfo{}).end;
  AtTimes middles;
  for (int i = 0; i < count; ++i) middles.times.push_back(length * (i + 0.5) / count);
  return middles;
}

}  // namespace

WantedTimes::WantedTimes(FrameSelection selection, const fs::path& path, const Observer& observer)
    : selection_(std::move(selection)) {
  if (const auto* spread = std::get_if<EvenlySpread>(&selection_)) {
    selection_ = middles_of_parts(spread->count, path, observer);
  } else if (const auto* every = std::get_if<EveryFrame>(&selection_)) {
    check_time(every->from);
  } else if (const auto* list = std::get_if<AtTimes>(&selection_)) {
    std::ranges::for_each(list->times, check_time);
    if (!std::ranges::is_sorted(list->times)) fail(ErrorCode::usage, "the times of frames must not decrease");
  } else {
    const AtRate& rate = std::get<AtRate>(selection_);
    check_time(rate.from);
    if (!(rate.per_second > 0)) fail(ErrorCode::usage, "frames a second must be above 0, not {}", rate.per_second);
    if (rate.per_second > max_sample_rate) {
      fail(ErrorCode::limit, "{} frames a second were asked for; the limit is {}", rate.per_second, max_sample_rate);
    }
    skip_to(rate.from);
  }
}

double WantedTimes::next() const {
  const auto* every = std::get_if<EveryFrame>(&selection_);
  return every != nullptr ? first_from(every->from) : time_at(index_);
}

double WantedTimes::first_from(double time) const {
  const auto* every = std::get_if<EveryFrame>(&selection_);
  if (every == nullptr) return time_at(index_from(time));
  const double first = std::max(time, every->from);
  return first < every->to ? first : std::numeric_limits<double>::infinity();
}

void WantedTimes::advance(double frame_end) {
  ++index_;
  if (is_every_frame()) skip_to(frame_end);
}

void WantedTimes::skip_to(double time) {
  if (auto* every = std::get_if<EveryFrame>(&selection_)) {
    every->from = std::max(every->from, time);
  } else {
    index_ = index_from(time);
  }
}

double WantedTimes::time_at(std::int64_t index) const {
  if (const auto* rate = std::get_if<AtRate>(&selection_)) return static_cast<double>(index) / rate->per_second;
  const std::vector<double>& times = std::get<AtTimes>(selection_).times;
  return index < std::ssize(times) ? times[index] : std::numeric_limits<double>::infinity();
}

std::int64_t WantedTimes::index_from(double time) const {
  const double least = std::clamp(time - time_tolerance, -2 * max_duration, 2 * max_duration);
  if (const auto* rate = std::get_if<AtRate>(&selection_)) {
    return std::max(index_, static_cast<std::int64_t>(std::ceil(least * rate->per_second)));
  }
  const std::vector<double>& times = std::get<AtTimes>(selection_).times;
  return std::lower_bound(times.begin() + index_, times.end(), least) - times.begin();
}

}  // namespace vidask::media
