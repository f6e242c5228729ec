#include "vidask/overview.h"

#include <cmath>

#include "api/collection.h"
#include "api/engine_state.h"
#include "api/json_parts.h"
#include "timeline/chat_roles.h"
#include "timeline/complexity.h"
#include "timeline/fail_alone.h"
#include "timeline/frame_vectors.h"
#include "timeline/index.h"
#include "timeline/shots.h"

namespace vidask {
namespace {

Overview::Complexity complexity_overview(const timeline::Context& context, const timeline::Video& video) {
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
    overview.complexity = complexity_overview(context, video);
  return overview;
}

Json thumbnail_json(const TimeSpan& shot) {
  const Thumbnail thumbnail = thumbnail_of(shot);
  return {{"at", thumbnail.at}, {"size", thumbnail.size}};
}

long milliseconds(double seconds) { return std::lround(seconds * 1000); }

// Of the videos that are not where they were last seen, or whose file has been touched since.
std::set<long> lost_durations(store::Store& store) {
  std::set<long> lost;
  for (const store::Video& video : store.videos()) {
    std::error_code ignored;
    const auto there = fs::is_regular_file(video.path, ignored) ? store.find(video.path) : std::nullopt;
    if (!there || there->id != video.id) lost.insert(milliseconds(video.description.duration));
  }
  return lost;
}

}  // namespace

Overview Engine::overview(const Path& video, const Settings& settings, const Observer& observer) {
  const timeline::Context context = state_->context(settings, observer);
  start_counting(context);
  Overview overview;
  const auto error = timeline::fail_alone([&] {
    const timeline::Timeline line = timeline_of(context, video);
    overview = overview_of(context, line, true);
    api::IndexMarks marks(context);
    make_searchable(context, line.video, overview.outcome.status == Status::ok, marks);
  });
  return error ? Overview{failure(video, error->what())} : overview;
}

std::optional<Overview> Engine::stored_overview(const Path& video, const Settings& settings) {
  const timeline::Context context = state_->context(settings, {});
  if (!context.store.find(video)) return std::nullopt;
  const std::optional<timeline::Timeline> line = stored_timeline(context, open_video(context, video));
  return line ? std::optional(overview_of(context, *line, false)) : std::nullopt;
}

std::vector<fs::path> Engine::recognise_moved(const std::map<Path, double>& durations, const Observer& observer) {
  store::Store& store = state_->store();
  const std::set<long> lost = lost_durations(store);
  std::vector<Path> recognised;
  for (const auto& [file, duration] : durations) {
    if (!lost.contains(milliseconds(duration))) continue;
    timeline::fail_alone([&] {
      if (!store.find(file) && store.recognise(file, observer)) recognised.push_back(file);
    });
  }
  return recognised;
}

std::string to_json(const Overview& overview) {
  const auto& complexity = overview.complexity;
  return to_json_text(with_outcome(overview.outcome, {{"duration", overview.duration},
                                                      {"shots", array_of(overview.shots)},
                                                      {"thumbnails", array_of(overview.shots, thumbnail_json)},
                                                      {"complexity", complexity ? Json(complexity->value) : Json()},
                                                      {"curve", complexity ? Json(complexity->curve) : Json::array()},
                                                      {"captions", array_of(overview.captions)},
                                                      {"speech", array_of(overview.speech)},
                                                      {"screen_text", array_of(overview.screen_text)}})) +
         '\n';
}

}  // namespace vidask
