#include "vidask/engine.h"

#include <unistd.h>

#include "api/collection.h"
#include "api/engine_state.h"
#include "api/inputs.h"
#include "api/option_makers.h"
#include "api/shards.h"
#include "base/error.h"
#include "base/formatted.h"
#include "base/stopwatch.h"
#include "timeline/batch_progress.h"
#include "timeline/chat_roles.h"
#include "timeline/fail_alone.h"
#include "timeline/index.h"
#include "timeline/shots.h"
#include "timeline/tracks.h"

namespace vidask {
namespace {

IndexedVideo finish_index(const timeline::Context& context, const timeline::IndexResult& result,
                          api::IndexMarks& marks) {
  IndexedVideo video{result.error ? failure(result.path, result.error->what()) : outcome_of(result.path, result.flaws),
                     result.video ? result.video->duration : 0,
                     result.captions,
                     result.speech_segments,
                     result.screen_texts,
                     skipped_of(result.unseen)};
  video.usage = result.usage;
  video.is_dry_run = context.settings.services.dry_run;
  const Stopwatch text_watch;
  if (!result.error) {
    const auto error =
        timeline::fail_alone([&] { make_searchable(context, *result.video, !result.flaws.any(), marks); });
    if (error) video.outcome = failure(result.path, error->what());
  }
  const double text_seconds = text_watch.seconds();
  const timeline::Timings& spent = result.timings;
  video.timings = {{"open", spent.open},
                   {"decode", spent.decode},
                   {"frame_vectors", spent.frame_vectors},
                   {"encode_images", spent.encode_images},
                   {"write_captions", spent.write_captions},
                   {"speech", spent.speech},
                   {"screen_text", spent.screen_text},
                   {"text_vectors", text_seconds},
                   {"total", spent.total() + text_seconds}};
  return video;
}

const char* source_name(timeline::Speech::Source source) {
  using enum timeline::Speech::Source;
  return source == subtitles ? "subtitles" : source == transcriber ? "whisper" : "none";
}

}  // namespace

std::vector<IndexedVideo> Engine::index(const std::vector<Path>& paths, const Settings& settings,
                                        const Observer& observer, const Shard& shard) {
  const timeline::Context context = state_->context(settings, observer);
  api::IndexMarks marks(context);
  std::vector<api::Input> inputs =
      api::share_of(api::find_inputs(paths, api::has_media_extension, observer), shard, observer);
  for (api::Input& input : inputs) {
    const auto error = timeline::fail_alone([&] { input.path = state_->local_file(input.path, observer); });
    if (error) input.problem = error->what();
  }
  start_counting(context);
  const std::vector<timeline::IndexResult> results = timeline::index_videos(context, api::usable(inputs));

  std::vector<IndexedVideo> videos;
  videos.reserve(inputs.size());
  auto result = results.begin();
  timeline::BatchProgress batch(context, "Reading the timelines", inputs.size());
  for (const api::Input& input : inputs) {
    videos.push_back(input.problem.empty() ? finish_index(batch.context(), *result++, marks)
                                           : IndexedVideo{failure(input.path, input.problem)});
    batch.finish_step();
  }
  return videos;
}

std::vector<fs::path> find_media(const fs::path& folder, const Observer& observer) {
  std::vector<fs::path> found;
  for (const api::Input& input : api::find_inputs({folder}, api::has_media_extension, observer)) {
    if (input.problem.empty() || ::access(input.path.c_str(), R_OK) != 0) found.push_back(input.path);
  }
  return found;
}

TrackResult Engine::transcribe(const Path& video, const Settings& settings, const Observer& observer) {
  if (settings.speech.source == SpeechSettings::Source::none)
    fail(ErrorCode::usage, "--speech off leaves nothing to transcribe");
  const timeline::Context context = state_->context(settings, observer);
  const timeline::Speech speech = speech_of(context, open_video(context, video));
  return {outcome_of(video, speech.flaws), speech.segments, source_name(speech.source), speech.origin, speech.language};
}

TrackResult Engine::screen_text(const Path& video, const Settings& settings, const Observer& observer) {
  const timeline::Context context = state_->context(settings, observer);
  const timeline::Video opened = open_video(context, video);
  require_picture(opened);
  start_counting(context);
  const timeline::ScreenText text = screen_text_of(context, opened);
  return {.outcome = outcome_of(video, text.flaws),
          .segments = text.segments,
          .usage = context.models.usage(),
          .is_dry_run = settings.services.dry_run};
}

TrackResult Engine::shots(const Path& video, const Observer& observer) {
  const timeline::Context context = state_->context({}, observer);
  const timeline::Shots shots = shots_of(context, open_video(context, video));
  TrackResult track{outcome_of(video, shots.flaws)};
  for (const TimeSpan& span : shots.spans) {
    track.segments.push_back({span.start, span.end, formatted("Shot {}", track.segments.size() + 1)});
  }
  return track;
}

}  // namespace vidask
