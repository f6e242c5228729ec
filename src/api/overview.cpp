#include "vidask/overview.h"

#include "api/engine_state.h"
#include "api/json_parts.h"
#include "timeline/complexity.h"
#include "timeline/fail_alone.h"
#include "timeline/frame_vectors.h"
#include "timeline/index.h"
#include "timeline/shots.h"

namespace vidask {
namespace {

Overview::Complexity measure(const timeline::Context& context, const timeline::Video& video) {
  const timeline::Complexity measured = complexity_of(context, video, {{timeline::default_complexity_window}});
  Overview::Complexity complexity{measured.windows.front().density};
  for (const auto& [time, change] : measured.curve) {
    complexity.curve.resize(time + 1);
    complexity.curve.back() = rounded(change);
  }
  return complexity;
}

Overview overview_of(const timeline::Context& context, const timeline::Timeline& line, bool may_compute) {
  const timeline::Video& video = line.video;
  Overview overview{.outcome = outcome_of(video.path, flaws_of(line)),
                    .duration = video.duration,
                    .speech = line.speech.segments,
                    .screen_text = line.screen_text.segments};
  for (const timeline::CaptionedMoment& moment : line.captions.moments)
    overview.captions.push_back({moment.span.start, moment.span.end, moment.text});
  if (!video.picture_end) return overview;
  if (may_compute || has_shots(context, video)) overview.shots = shots_of(context, video).spans;
  if (may_compute || timeline::FrameVectors(context, video).track().finished)
    overview.complexity = measure(context, video);
  return overview;
}

}  // namespace

Overview Engine::overview(const Path& video, const Settings& settings, const Observer& observer) {
  const Outcome indexed = index({video}, settings, observer).front().outcome;
  if (indexed.status == Status::failed) return {indexed};
  const timeline::Context context = state_->context(settings, observer);
  Overview overview;
  const auto error = timeline::fail_alone([&] { overview = overview_of(context, timeline_of(context, video), true); });
  return error ? Overview{failure(video, error->what())} : overview;
}

std::optional<Overview> Engine::stored_overview(const Path& video, const Settings& settings) {
  const timeline::Context context = state_->context(settings, {});
  if (!context.store.find(video)) return std::nullopt;
  const std::optional<timeline::Timeline> line = stored_timeline(context, open_video(context, video));
  return line ? std::optional(overview_of(context, *line, false)) : std::nullopt;
}

std::string to_json(const Overview& overview) {
  const auto& complexity = overview.complexity;
  return to_json_text(with_outcome(overview.outcome, {{"duration", overview.duration},
                                                      {"shots", array_of(overview.shots)},
                                                      {"complexity", complexity ? Json(complexity->value) : Json()},
                                                      {"curve", complexity ? Json(complexity->curve) : Json::array()},
                                                      {"captions", array_of(overview.captions)},
                                                      {"speech", array_of(overview.speech)},
                                                      {"screen_text", array_of(overview.screen_text)}})) +
         '\n';
}

}  // namespace vidask
