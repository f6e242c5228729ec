#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/error.h"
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

// The clips that start at or after `from`, each seen at the middles of equal parts of it.
std::vector<Moment> dense_clips(const SamplingSettings& settings, const Video& video, double from) {
  constexpr double rounding = 1e-6;
  const double end = *video.picture_end;
  const double stride = stride_of(settings);
  const double count = std::max(1.0, std::ceil(end / stride - rounding));
  if (count * settings.frames_per_caption > most_dense_frames) {
    fail(ErrorCode::limit, "dense sampling would take more than {:.0f} frames of {}; choose a longer stride",
         most_dense_frames, video.path.string());
  }
  std::vector<Moment> clips;
  for (auto index = std::lround(from / stride); index < count; ++index) {
    Moment& clip = clips.emplace_back(TimeSpan{index * stride, std::min(end, index * stride + settings.clip_seconds)});
    for (int part = 0; part < settings.frames_per_caption; ++part) {
      clip.frames.push_back(clip.span.start + clip.span.length() * (part + 0.5) / settings.frames_per_caption);
    }
  }
  return clips;
}

class DenseSource : public ClipSource {
 public:
  DenseSource(const Context& context, const Video& video, store::Track& plan)
      : ClipSource(context, video, dense_clips(context.settings.sampling, video, plan.until), {plan}),
        context_(context),
        plan_(plan) {}

  std::optional<PlannedMoment> next() override {
    std::optional<PlannedMoment> planned = ClipSource::next();
    if (planned) {
      plan_.until = planned->moment.span.start + stride_of(context_.settings.sampling);
      context_.store.save_moments(plan_, {planned->moment});
    } else {
      mark_finished(plan_, coverage());
      context_.store.save(plan_);
    }
    return planned;
  }

 private:
  const Context& context_;
  store::Track& plan_;
};

}  // namespace

std::unique_ptr<MomentSource> plan_densely(const Context& context, const Video& video, store::Track& plan) {
  return std::make_unique<DenseSource>(context, video, plan);
}

std::unique_ptr<MomentSource> revisit(const Context& context, const Video& video, std::vector<Moment> moments) {
  return std::make_unique<ClipSource>(context, video, std::move(moments), std::vector<store::Track>{});
}

}  // namespace vidask::timeline
