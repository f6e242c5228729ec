#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "base/error.h"
#include "media/key_frames.h"
#include "timeline/moment_source.h"
#include "timeline/pass.h"

namespace vidask::timeline {
namespace {

using store::Moment;

constexpr double most_dense_frames = 10'000'000;

// Decodes the frames on screen at the times that each clip names, and puts the frames' own times in their place.
// Clips may overlap. One that has lost all its frames to damage is passed over.
class ClipSource : public MomentSource {
 public:
  ClipSource(const Context& context, const Video& video, std::vector<Moment> clips, std::vector<store::Track> tracks)
      : clips_(std::move(clips)),
        wanted_(in_order(clips_)),
        pass_(context, video, selection(), std::move(tracks), "Captioning", as_it_is) {}

  std::optional<PlannedMoment> next() override {
    for (; given_ < clips_.size(); ++given_) {
      Moment& clip = clips_[given_];
      while (read_ < wanted_.size() && wanted_[read_].first <= clip.frames.back()) read_sample();
      auto found = frames_.extract(given_);
      if (!found) continue;
      clip.frames.clear();
      for (const media::Frame& frame : found.mapped()) clip.frames.push_back(frame.time());
      return PlannedMoment{std::move(clips_[given_++]), std::move(found.mapped())};
    }
    // The reader's coverage is complete only at its end.
    while (pass_.next()) {
    }
    return std::nullopt;
  }

  const media::Coverage& coverage() const { return pass_.coverage(); }

 private:
  using Wanted = std::vector<std::pair<double, std::size_t>>;  // Each time, and its clip.

  static Wanted in_order(const std::vector<Moment>& clips) {
    Wanted wanted;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
      for (const double time : clips[clip].frames) wanted.emplace_back(time, clip);
    }
    std::ranges::sort(wanted);
    return wanted;
  }

  media::AtTimes selection() const {
    media::AtTimes at;
    for (const auto& [time, clip] : wanted_) at.times.push_back(time);
    return at;
  }

  void read_sample() {
    const std::optional<media::Sample> sample = pass_.next();
    while (read_ < wanted_.size() && (!sample || wanted_[read_].first < sample->wanted)) ++read_;
    if (read_ == wanted_.size()) return;
    std::vector<media::Frame>& frames = frames_[wanted_[read_++].second];
    if (frames.empty() || frames.back().time() != sample->frame.time()) frames.push_back(sample->frame);
  }

  std::vector<Moment> clips_;
  Wanted wanted_;
  std::size_t read_ = 0;
  std::size_t given_ = 0;
  std::map<std::size_t, std::vector<media::Frame>> frames_;
  Pass<media::Sample> pass_;
};

// The clips of a grid from 0 that overlap the range and start at or after `from`, each seen at the middles of equal
// parts of it.
std::vector<Moment> dense_clips(const SamplingSettings& settings, const Video& video, const Range& range, double from) {
  constexpr double rounding = 1e-6;
  const double end = *video.picture_end;
  const double stride = stride_of(settings);
  const double first = std::max(0.0, std::floor((range.start - settings.clip_seconds) / stride + rounding) + 1);
  const double past = std::max(1.0, std::ceil(std::min(end, range.end) / stride - rounding));
  if ((past - first) * settings.frames_per_caption > most_dense_frames) {
    fail(ErrorCode::limit, "dense sampling would take more than {:.0f} frames of {}; choose a longer stride",
         most_dense_frames, video.path.string());
  }
  std::vector<Moment> clips;
  for (auto index = std::lround(std::max(first, from / stride)); index < past; ++index) {
    Moment& clip =
        clips.emplace_back(range.clip({index * stride, std::min(end, index * stride + settings.clip_seconds)}));
    for (int part = 0; part < settings.frames_per_caption; ++part) {
      clip.frames.push_back(clip.span.start + clip.span.length() * (part + 0.5) / settings.frames_per_caption);
    }
  }
  return clips;
}

// Those that start at or after `from`. Each stands for a second at most, since it tells nothing of the rest.
std::vector<Moment> glance_clips(const Context& context, const Video& video, const Portion& portion, double from) {
  const TimeSpan span = portion.range.clip({0, *video.picture_end});
  const double spacing = span.length() / portion.glances.count;
  std::vector<double> times(portion.glances.count);
  for (int i = 0; i < portion.glances.count; ++i) times[i] = span.start + (i + portion.glances.phase) * spacing;

  std::vector<Moment> clips;
  for (const double snapped : media::snap_to_key_frames(video.path, times, spacing / 8, context.observer)) {
    const double time = std::max(snapped, span.start);
    const double end = std::min(span.end, time + std::min(1.0, spacing / 2));
    if (time >= from && time < end) clips.push_back({{time, end}, {time}});
  }
  return clips;
}

// Stores each clip in the plan, which has then reached the time that `reached` gives for it.
class PlannedClips : public ClipSource {
 public:
  PlannedClips(const Context& context, const Video& video, std::vector<Moment> clips, store::Track& plan,
               std::function<double(TimeSpan)> reached)
      : ClipSource(context, video, std::move(clips), {plan}),
        store_(context.store),
        plan_(plan),
        reached_(std::move(reached)) {}

  std::optional<PlannedMoment> next() override {
    std::optional<PlannedMoment> planned = ClipSource::next();
    if (planned) {
      plan_.until = reached_(planned->moment.span);
      store_.save_moments(plan_, {planned->moment});
    } else {
      mark_finished(plan_, coverage());
      store_.save(plan_);
    }
    return planned;
  }

 private:
  store::Store& store_;
  store::Track& plan_;
  std::function<double(TimeSpan)> reached_;
};

}  // namespace

std::unique_ptr<MomentSource> plan_densely(const Context& context, const Video& video, const Range& range,
                                           store::Track& plan) {
  const SamplingSettings& settings = context.settings.sampling;
  // A range may have cut this clip's start.
  const auto next_start = [stride = stride_of(settings)](TimeSpan clip) {
    constexpr double rounding = 1e-6;
    return (std::floor(clip.start / stride + rounding) + 1) * stride;
  };
  return std::make_unique<PlannedClips>(context, video, dense_clips(settings, video, range, plan.until), plan,
                                        next_start);
}

std::unique_ptr<MomentSource> plan_glances(const Context& context, const Video& video, const Portion& portion,
                                           store::Track& plan) {
  return std::make_unique<PlannedClips>(context, video, glance_clips(context, video, portion, plan.until), plan,
                                        [](TimeSpan clip) { return clip.end; });
}

std::unique_ptr<MomentSource> revisit(const Context& context, const Video& video, std::vector<Moment> moments) {
  return std::make_unique<ClipSource>(context, video, std::move(moments), std::vector<store::Track>{});
}

}  // namespace vidask::timeline
