#include "answer/gather.h"

#include <map>
#include <memory>

#include "answer/frame_formulas.h"
#include "media/frame_times.h"
#include "timeline/caption_work.h"
#include "timeline/chat_roles.h"
#include "timeline/recall.h"

namespace vidask::answer {
namespace {

using timeline::Context;

bool compares_meanings(const AnswerOptions& options) {
  return options.evidence > 0 || options.ground || options.strategy == Strategy::automatic ||
         (options.strategy == Strategy::frames && !needs_of(options).bare_frames);
}

void add_meanings(Material& material, const auto& embed) {
  std::vector<Passage*> passages;
  std::vector<std::string> texts;
  for (std::vector<Passage>* track : {&material.captions, &material.speech, &material.screen_text}) {
    for (Passage& passage : *track) {
      if (passage.text.empty()) continue;
      passages.push_back(&passage);
      texts.push_back(passage.text);
    }
  }
  if (texts.empty()) return;
  std::vector<models::Embedding> vectors = embed(texts);
  for (std::size_t i = 0; i < passages.size(); ++i) passages[i]->meaning = std::move(vectors[i]);
}

std::vector<Passage> passages_of(const std::vector<Segment>& segments) {
  std::vector<Passage> passages;
  passages.reserve(segments.size());
  for (const Segment& segment : segments) {
    passages.push_back({{segment.start, segment.end}, segment.text, {}, segment.start});
  }
  return passages;
}

std::vector<double> adaptive_times(Context context, const timeline::Video& video, int count) {
  context.settings.sampling.method = SamplingSettings::Method::adaptive;
  std::vector<double> times;
  for (const store::Moment& moment : plan_of(context, video, {range_of(context.settings, video), count})) {
    times.push_back(moment.frames[moment.frames.size() / 2]);
  }
  return times;
}

// Each stands for the time that is nearer to it than to its neighbours.
std::vector<Passage> bare_frames(const Context& context, const timeline::Video& video, const AnswerOptions& options) {
  std::vector<double> times = media::frame_times(video.path, context.observer);
  const TimeSpan span = range_of(context.settings, video).clip({0, video.picture_end.value_or(0)});
  // The frame that is on screen at the start stays, though it appeared before.
  times.erase(times.begin(), std::ranges::upper_bound(times.begin() + 1, times.end(), span.start) - 1);
  times.erase(std::ranges::lower_bound(times.begin() + 1, times.end(), span.end), times.end());
  const Picks picks = options.fps > 0 ? frames_at_rate(times, span, options.fps)
                      : options.pick == AnswerOptions::Pick::adaptive
                          ? frames_filled_to(times, adaptive_times(context, video, options.frames), options.frames)
                          : frames_by_formula(options.pick, times.size(), options.frames);
  std::vector<Passage> frames;
  for (const std::size_t i : picks) {
    const double start = frames.empty() ? span.start : (frames.back().frame_time + times[i]) / 2;
    if (!frames.empty()) frames.back().span.end = start;
    frames.push_back({.span = {start, span.end}, .frame_time = times[i]});
  }
  return frames;
}

// Keeps what it has fetched, so that a video's frames are encoded once for all its questions, whatever the store's cap.
auto image_source(const Context& context, const timeline::Video& video) {
  return [context, video,
          kept = std::make_shared<std::map<double, models::EncodedImage>>()](const std::vector<double>& times) {
    std::vector<double> lacking = times;
    std::erase_if(lacking, [&](double time) { return kept->contains(time); });
    if (!lacking.empty()) {
      const auto fetched = encoded_frames(context, video, context.settings.models.llm, lacking);
      for (std::size_t i = 0; i < lacking.size(); ++i) (*kept)[lacking[i]] = fetched[i];
    }
    std::vector<models::EncodedImage> images;
    images.reserve(times.size());
    for (const double time : times) images.push_back(kept->at(time));
    return images;
  };
}

timeline::Timeline timeline_for(const Context& context, const fs::path& file, const Needs& needs) {
  if (needs.captions) return timeline_of(context, file);
  timeline::Timeline line{open_video(context, file)};
  if (needs.speech) line.speech = speech_of(context, line.video);
  return line;
}

}  // namespace

Needs needs_of(const AnswerOptions& options) {
  using enum AnswerOptions::Transcript;
  const Strategy strategy = options.strategy;
  Needs needs;
  needs.bare_frames =
      strategy == Strategy::frames && (options.fps > 0 || options.pick != AnswerOptions::Pick::relevant);
  needs.captions = !needs.bare_frames && strategy != Strategy::blind && strategy != Strategy::video;
  const bool picks_speech = needs.captions && (strategy == Strategy::automatic || strategy == Strategy::frames);
  needs.speech =
      options.transcript == automatic ? picks_speech && options.speech_lines > 0 : options.transcript != none;
  needs.screen_text = picks_speech;
  needs.file = strategy != Strategy::blind || needs.speech;
  return needs;
}

Context for_needs(Context context, const Needs& needs) {
  if (!needs.speech) context.settings.speech = {.source = SpeechSettings::Source::none};
  context.settings.screen_text &= needs.screen_text;
  return context;
}

Models models_of(const Context& context) {
  const auto encoder = [context]() -> models::TextEncoder& {
    return context.models.get<models::TextEncoder>(context.settings.models.text_encoder, context.observer);
  };
  return {llm_of(context), encoder, context.observer};
}

Gathered gather(const Context& context, const fs::path& file, const AnswerOptions& options,
                const std::optional<std::vector<Segment>>& speech) {
  Needs needs = needs_of(options);
  if (!needs.file) return {};
  needs.speech &= !speech;
  timeline::Timeline line = timeline_for(for_needs(context, needs), file, needs);
  if (speech) line.speech.segments = *speech;
  return gather(context, std::move(line), options);
}

Gathered gather(const Context& context, timeline::Timeline line, const AnswerOptions& options) {
  const timeline::Video& video = line.video;
  const timeline::Range range = range_of(context.settings, video);
  const Covered covered{range.clip({0, video.duration}), range.is_whole()};

  Material material{.duration = video.duration,
                    .speech = passages_of(line.speech.segments),
                    .screen_text = passages_of(line.screen_text.segments),
                    .subject = video.stored.hash,
                    .file = models::WholeVideo{video.path},
                    .images = image_source(context, video)};
  for (timeline::CaptionedMoment& moment : line.captions.moments) {
    material.captions.push_back({moment.span, std::move(moment.text), {}, moment.frames[moment.frames.size() / 2]});
  }
  if (!covered.is_whole) material.file->range = covered.span;
  if (needs_of(options).bare_frames) material.captions = bare_frames(context, video, options);
  if (compares_meanings(options)) {
    add_meanings(material, [&](const auto& texts) { return text_vectors(context, video, texts); });
  }
  line.captions.flaws.add(line.speech.flaws);
  return {std::move(material), std::move(line.captions.flaws), std::move(line.captions.unseen), covered};
}

Material material_from(const Context& context, const AnswerOptions& options, double duration,
                       const std::vector<Segment>& captions, const std::vector<Segment>& speech,
                       const Embedder& embed) {
  const Needs needs = needs_of(options);
  Material material{.duration = duration};
  if (needs.speech) material.speech = passages_of(speech);
  const double stride = context.settings.sampling.stride_seconds;
  for (Passage& caption : passages_of(captions)) {
    const bool is_due = material.captions.empty() || stride == 0 ||
                        caption.span.start >= material.captions.back().span.start + stride - 1e-6;
    if (needs.captions && is_due) material.captions.push_back(std::move(caption));
  }
  if (compares_meanings(options)) {
    add_meanings(material, [&](const auto& texts) {
      if (embed) return embed(texts);
      return context.models.get<models::TextEncoder>(context.settings.models.text_encoder, context.observer)
          .embed(texts);
    });
  }
  return material;
}

}  // namespace vidask::answer
