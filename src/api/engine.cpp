#include "vidask/engine.h"

#include "answer/answerer.h"
#include "api/engine_state.h"
#include "api/inputs.h"
#include "api/option_makers.h"
#include "base/error.h"
#include "base/stopwatch.h"
#include "media/probe.h"
#include "timeline/complexity.h"
#include "timeline/fail_alone.h"
#include "timeline/index.h"
#include "timeline/recall.h"
#include "timeline/shots.h"

namespace vidask {
namespace {

Outcome outcome_of(const fs::path& path, const timeline::Flaws& flaws) {
  return {path, flaws.any() ? Status::partial : Status::ok, flaws.description, flaws.spans};
}

Outcome failure(const fs::path& path, std::string problem) { return {path, Status::failed, std::move(problem)}; }

Skipped skipped_of(const timeline::Unseen& unseen) { return {unseen.moments, unseen.shots, unseen.spans}; }

bool has_media_extension(const fs::path& path) {
  return media::has_video_extension(path) || media::has_audio_extension(path);
}

// For a model that is needed only after long work, which a mistyped name should not have to wait for.
template <class Model>
void check_name(const timeline::Context& context, const std::string& name) {
  context.models.identity<Model>(name, context.observer);
}

// Without its images. The passages' vectors are computed and stored if they are new.
answer::Material material_of(const timeline::Context& context, const timeline::Timeline& line) {
  std::vector<std::string> texts;
  texts.reserve(line.captions.moments.size() + line.speech.segments.size());
  for (const timeline::CaptionedMoment& moment : line.captions.moments) texts.push_back(moment.text);
  for (const Segment& said : line.speech.segments) texts.push_back(said.text);
  std::vector<models::Embedding> vectors = timeline::text_vectors(context, line.video, texts);

  answer::Material material{.duration = line.video.duration};
  auto vector = std::make_move_iterator(vectors.begin());
  for (const timeline::CaptionedMoment& moment : line.captions.moments) {
    material.captions.push_back({moment.span, moment.text, *vector++, moment.frames[moment.frames.size() / 2]});
  }
  for (const Segment& said : line.speech.segments) {
    material.speech.push_back({{said.start, said.end}, said.text, *vector++});
  }
  return material;
}

IndexedVideo finish_index(const timeline::Context& context, const timeline::IndexResult& result) {
  IndexedVideo video{result.error ? failure(result.path, result.error->what()) : outcome_of(result.path, result.flaws),
                     result.duration, result.captions, result.speech_segments, skipped_of(result.unseen)};
  const Stopwatch text_watch;
  // Done now, so that the first question is as quick as the second.
  if (!result.error) {
    const auto error = timeline::fail_alone([&] { material_of(context, timeline_of(context, result.path)); });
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
                   {"text_vectors", text_seconds},
                   {"total", spent.total() + text_seconds}};
  return video;
}

const char* source_name(timeline::Speech::Source source) {
  using enum timeline::Speech::Source;
  return source == subtitles ? "subtitles" : source == transcriber ? "whisper" : "none";
}

}  // namespace

AskResult Engine::ask(const Path& video, const Question& question, const AskOptions& options,
                      const Observer& observer) {
  api::check_ranges(options, ask_options);
  const answer::Answerer answerer(question, options.answer);
  Settings settings = options.timeline;
  if (!answerer.may_use_speech()) settings.speech = {.source = SpeechSettings::Source::none};

  const Stopwatch watch;
  const timeline::Context context = state_->context(settings, observer);
  const std::string& llm = settings.models.llm;
  check_name<models::ChatModel>(context, llm);
  check_name<models::TextEncoder>(context, settings.models.text_encoder);
  timeline::Timeline line = timeline::timeline_of(context, video);
  answer::Material material = material_of(context, line);
  material.images = [&](const std::vector<double>& times) { return encoded_frames(context, line.video, llm, times); };
  const double indexed = watch.seconds();

  auto& model = context.models.get<models::ChatModel>(llm, observer);
  auto& encoder = context.models.get<models::TextEncoder>(settings.models.text_encoder, observer);
  const double loaded = watch.seconds();

  Answer answer = answerer.answer(material, model, encoder, observer);
  const double total = watch.seconds();
  line.captions.flaws.add(line.speech.flaws);
  return {outcome_of(video, line.captions.flaws),
          std::move(answer),
          skipped_of(line.captions.unseen),
          {{"index", indexed}, {"load", loaded - indexed}, {"answer", total - loaded}, {"total", total}}};
}

std::vector<IndexedVideo> Engine::index(const std::vector<Path>& paths, const Settings& settings,
                                        const Observer& observer) {
  const timeline::Context context = state_->context(settings, observer);
  check_name<models::TextEncoder>(context, settings.models.text_encoder);
  const std::vector<api::Input> inputs = api::find_inputs(paths, has_media_extension, observer);
  std::vector<Path> files;
  for (const api::Input& input : inputs) {
    if (input.problem.empty()) files.push_back(input.path);
  }
  const std::vector<timeline::IndexResult> results = timeline::index_videos(context, files);

  std::vector<IndexedVideo> videos;
  videos.reserve(inputs.size());
  auto result = results.begin();
  for (const api::Input& input : inputs) {
    videos.push_back(input.problem.empty() ? finish_index(context, *result++)
                                           : IndexedVideo{failure(input.path, input.problem)});
  }
  return videos;
}

TrackResult Engine::captions(const Path& video, const Settings& settings, const Observer& observer) {
  const timeline::Context context = state_->context(settings, observer);
  const timeline::Captions captions = captions_of(context, open_video(context, video));
  TrackResult track{.outcome = outcome_of(video, captions.flaws),
                    .origin = settings.models.captioner,
                    .unseen = skipped_of(captions.unseen)};
  for (const timeline::CaptionedMoment& moment : captions.moments) {
    track.segments.push_back({moment.span.start, moment.span.end, moment.text});
  }
  return track;
}

TrackResult Engine::transcribe(const Path& video, const Settings& settings, const Observer& observer) {
  if (settings.speech.source == SpeechSettings::Source::none)
    fail(ErrorCode::usage, "--speech off leaves nothing to transcribe");
  const timeline::Context context = state_->context(settings, observer);
  const timeline::Speech speech = speech_of(context, open_video(context, video));
  return {outcome_of(video, speech.flaws), speech.segments, source_name(speech.source), speech.origin, speech.language};
}

TrackResult Engine::shots(const Path& video, const Observer& observer) {
  const timeline::Context context = state_->context({}, observer);
  const timeline::Shots shots = shots_of(context, open_video(context, video));
  TrackResult track{outcome_of(video, shots.flaws)};
  for (const TimeSpan& span : shots.spans) {
    track.segments.push_back({span.start, span.end, std::format("Shot {}", track.segments.size() + 1)});
  }
  return track;
}

std::vector<VideoComplexity> Engine::complexity(const std::vector<Path>& paths, const ComplexityOptions& options,
                                                const Observer& observer) {
  api::check_ranges(options, complexity_options);
  if (options.windows.empty()) fail(ErrorCode::usage, "--window is empty");
  const timeline::Context context = state_->context({.models = {.frame_encoder = options.frame_encoder}}, observer);
  std::vector<VideoComplexity> videos;
  for (const api::Input& input : api::find_inputs(paths, media::has_video_extension, observer)) {
    VideoComplexity& video = videos.emplace_back(failure(input.path, input.problem));
    if (!input.problem.empty()) continue;
    const auto error = timeline::fail_alone([&] {
      const timeline::Complexity measured = complexity_of(context, open_video(context, input.path), options.windows);
      video = {outcome_of(input.path, measured.flaws), measured.frames};
      for (const auto& at : measured.windows) video.windows.push_back({at.window, at.duration, at.density});
    });
    if (error) video.outcome = failure(input.path, error->what());
  }
  return videos;
}

}  // namespace vidask
