#include "timeline/caption_work.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/stopwatch.h"
#include "timeline/caption_text.h"
#include "timeline/pass.h"
#include "timeline/plan/budget.h"
#include "timeline/shot_track.h"

namespace vidask::timeline {
namespace {

using Kind = store::Track::Kind;

bool is_dense(const Context& context) { return context.settings.sampling.method == SamplingSettings::Method::dense; }

// The budget is no part of it: that is applied to the stored plan.
std::string plan_recipe(const Context& context) {
  const SamplingSettings& sampling = context.settings.sampling;
  if (is_dense(context)) {
    return std::format("dense; {} s every {} s; {} frames", sampling.clip_seconds, stride_of(sampling),
                       sampling.frames_per_caption);
  }
  return std::format(
      "{}; gap {} s; {}", planning_version, sampling.max_gap,
      context.models.identity<models::FrameEncoder>(context.settings.models.frame_encoder, context.observer));
}

// A caption is found by its frames, so plans share the captions that they have in common.
store::Track caption_track(const Context& context, const Video& video) {
  const Settings& settings = context.settings;
  return context.store.track(video.stored, Kind::captions,
                             context.models.identity<models::ChatModel>(settings.models.captioner, context.observer) +
                                 "; " + caption_recipe(settings.captions));
}

}  // namespace

void check_clip_overlap(const SamplingSettings& sampling) {
  // Every open clip holds decoded frames.
  constexpr int most_open_clips = 16;
  if (sampling.clip_seconds <= most_open_clips * stride_of(sampling)) return;
  fail(ErrorCode::usage, "the clip length may be at most {} times the stride", most_open_clips);
}

Captions stored_captions(const Context& context, const Video& video) {
  const store::Track plan = context.store.track(video.stored, Kind::plan, plan_recipe(context));
  const store::Track track = caption_track(context, video);
  auto [moments, unseen] = within_budget(context.store.moments(plan), context.settings.sampling.budget);

  Captions captions{.unseen = std::move(unseen), .flaws = picture_flaws(context, video, plan)};
  std::vector<TimeSpan> missing;
  for (store::Moment& moment : moments) {
    if (std::optional<std::string> text = context.store.caption(track, moment.frames)) {
      captions.moments.push_back({moment.span, std::move(moment.frames), std::move(*text)});
    } else {
      missing.push_back(moment.span);
    }
  }
  if (!missing.empty()) {
    captions.flaws.add({missing, std::format("no usable caption for {} of {} moments, the first at {:.2f} s",
                                             missing.size(), moments.size(), missing.front().start)});
  }
  return captions;
}

CaptionWork::CaptionWork(const Context& context, const Video& video, Timings& timings)
    : context_(context),
      video_(video),
      timings_(timings),
      plan_(claim(context, video, Kind::plan, plan_recipe(context))),
      captions_(caption_track(context, video)),
      images_(context, video, context.settings.models.captioner) {}

std::optional<CaptionTask> CaptionWork::next() {
  if (ready_.empty()) {
    const Stopwatch watch;
    const double vector_seconds = timings_.frame_vectors;
    prepare_some();
    timings_.decode += watch.seconds() - (timings_.frame_vectors - vector_seconds);
  }
  if (ready_.empty()) return std::nullopt;
  auto [task, fitted] = std::move(ready_.front());
  ready_.pop_front();

  const Stopwatch watch;
  auto image = fitted.begin();
  for (std::size_t i = 0; i < task.frames.size(); ++i) {
    if (!task.images[i]) task.images[i] = images_.add(task.frames[i], *image++);
  }
  timings_.encode_images += watch.seconds();
  return std::move(task);
}

// Gathers a frame for each thread to scale.
void CaptionWork::prepare_some() {
  const std::size_t enough = std::min<std::size_t>(context_.models.pool().size(), frames_to_hold(video_));
  std::vector<media::Frame> frames;
  std::vector<std::size_t> owners;
  while (frames.size() < enough && ready_.size() < enough) {
    const std::optional<PlannedMoment> planned = next_uncaptioned();
    if (!planned) break;
    CaptionTask task{captions_, planned->moment.frames};
    for (const media::Frame& frame : planned->frames) {
      if (task.images.emplace_back(images_.find(frame.time()))) continue;
      frames.push_back(frame);
      owners.push_back(ready_.size());
    }
    ready_.push_back({std::move(task)});
  }
  if (frames.empty()) return;
  std::vector<Image> fitted = images_.fit(frames);
  for (std::size_t i = 0; i < fitted.size(); ++i) ready_[owners[i]].fitted.push_back(std::move(fitted[i]));
}

std::optional<PlannedMoment> CaptionWork::next_uncaptioned() {
  while (source_ || (source_ = next_source())) {
    std::optional<PlannedMoment> planned = source_->next();
    if (!planned) {
      source_.reset();
    } else if (planned->moment.frames != last_given_ && !context_.store.caption(captions_, planned->moment.frames)) {
      // A frame that stays on screen for several clips is captioned once.
      last_given_ = planned->moment.frames;
      return planned;
    }
  }
  return std::nullopt;
}

// First the stored moments that have no caption, then the rest of the plan.
std::unique_ptr<MomentSource> CaptionWork::next_source() {
  const int budget = context_.settings.sampling.budget;
  if (budget > 0 && !plan_.track.finished) {
    // A budget can be spread over the video only once all of the plan is known.
    for (const auto source = planner(); source->next();) {
    }
  }
  if (!std::exchange(revisited_, true)) {
    std::vector<store::Moment> moments = within_budget(context_.store.moments(plan_.track), budget).kept;
    std::erase_if(moments, [&](const store::Moment& moment) {
      return context_.store.caption(captions_, moment.frames).has_value();
    });
    if (!moments.empty()) return revisit(context_, video_, std::move(moments));
  }
  return plan_.track.finished ? nullptr : planner();
}

std::unique_ptr<MomentSource> CaptionWork::planner() {
  return is_dense(context_) ? plan_densely(context_, video_, plan_.track)
                            : plan_adaptively(context_, video_, plan_.track, timings_);
}

}  // namespace vidask::timeline
