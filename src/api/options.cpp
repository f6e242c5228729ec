#include "vidask/options.h"

#include <algorithm>

#include "api/option_makers.h"
#include "api/service_options.h"
#include "api/shared_options.h"
#include "base/error.h"
#include "media/probe.h"
#include "timeline/plan/planner.h"
#include "vidask/export.h"

namespace vidask {
namespace {

using namespace api;

constexpr double day = 24 * 3600;

Option both_roles(ModelNames& models) {
  Option option = chat_model("model",
                             "Writes captions and answers: a preset, hf:OWNER/REPO[@REVISION], a folder, or openai:, "
                             "ollama:, anthropic: or gemini: and NAME[@URL]",
                             models.captioner);
  option.set = [set_captioner = option.set, &models](std::span<const std::string> texts) {
    set_captioner(texts);
    models.llm = models.captioner;
  };
  return option;
}

Option frame_encoder(std::string& member) {
  return text("frame-encoder", "The DINOv2 or CLIP model that measures change", member);
}

}  // namespace

OptionTable operator+(OptionTable first, const OptionTable& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void set_options(const OptionTable& table, const OptionValues& values) {
  OptionValues by_name;
  for (const auto& [typed, texts] : values) {
    std::string name = typed;
    std::ranges::replace(name, '_', '-');
    if (std::ranges::find(table, name, &Option::name) == table.end())
      fail(ErrorCode::usage, "there is no option '{}' here", typed);
    if (!by_name.emplace(name, texts).second) fail(ErrorCode::usage, "the option '{}' is given twice", name);
  }
  for (const Option& option : table) {
    if (const auto given = by_name.find(option.name); given != by_name.end()) option.set(given->second);
  }
  for (const Option& option : table) option.check();
}

Option api::thread_option(int& threads) {
  return integer("threads", "Threads to use (default: one for each usable CPU)", threads, {1, 1024, true});
}

OptionTable engine_options(EngineOptions& options) {
  return {
      path("store", "The folder of stored timelines (default: vidask in your data folder)", options.store),
      thread_option(options.threads),
      choice("precision", "8-bit integer or 32-bit float arithmetic", options.precision, {"fast", "full"}),
      integer("image-cache-mb", "The store's cap on encoded frames, in MB", options.image_cache_mb, {0, 1e7}),
  };
}

namespace {

OptionTable picture_options(Settings& settings) {
  SamplingSettings& sampling = settings.sampling;
  return {
      both_roles(settings.models),
      chat_model("captioner", "The model that writes captions", settings.models.captioner),
      frame_encoder(settings.models.frame_encoder),
      choice("sampling", "Caption where the picture changes, or every clip", sampling.method, {"adaptive", "dense"}),
      integer("budget", "The most captions for one video (default: no limit)", sampling.budget, {1, 1e7, true}),
      seconds("max-gap", "Adaptive: the longest time between captions", sampling.max_gap,
              {timeline::Planner::least_max_gap, day}),
      seconds("clip-length", "Dense: the length of a clip", sampling.clip_seconds, {0.01, 3600}),
      seconds("stride", "Dense: from one clip's start to the next (default: the clip length)", sampling.stride_seconds,
              {0.01, day, true}),
      integer("clip-frames", "Dense: the frames that a caption sees", sampling.frames_per_caption, {1, 64}),
      text("caption-prompt", "What the captioner is asked, in place of the built-in prompt", settings.captions.prompt),
      integer("caption-tokens", "The most tokens in a caption", settings.captions.max_tokens, {1, 2048}),
      integer("caption-samples", "Sample this many captions for each moment, and keep the surest",
              settings.captions.samples, {1, 64}),
      number("caption-top-p", "With several samples: the share of probability that they draw from",
             settings.captions.top_p, {0.01, 1}),
      number("caption-temperature", "With several samples: their temperature", settings.captions.temperature,
             {0.01, 2}),
      integer("caption-seed", "With several samples: their seed", settings.captions.seed, {0, 1e6}),
  };
}

OptionTable sound_options(Settings& settings) {
  SpeechSettings& speech = settings.speech;
  return {
      choice("speech", "Where speech comes from; auto prefers subtitles", speech.source,
             {"auto", "subtitles", "whisper", "off"}),
      text("subtitles", "The subtitle track: a language, a number from 1, or a file", speech.subtitle_track),
      text("language", "The spoken language, such as en (default: detected)", speech.language),
      flag("detect-voice", "Transcribe only where a voice is heard; turn off for singing", speech.detect_voice),
      text("transcriber", "The Whisper model", settings.models.transcriber),
  };
}

OptionTable range_options(Settings& settings) {
  return {
      seconds("from", "Use only the video from this time on, such as 1:30:00", settings.from,
              {0, media::max_duration, true}),
      seconds("to", "Use only the video up to this time", settings.to, {0.01, media::max_duration, true}),
  };
}

}  // namespace

OptionTable caption_options(Settings& settings) {
  return range_options(settings) + picture_options(settings) + service_options(settings.services);
}

OptionTable speech_options(Settings& settings) { return range_options(settings) + sound_options(settings); }

OptionTable screen_text_options(Settings& settings) {
  return range_options(settings) +
         OptionTable{
             chat_model("captioner", "The model that reads logos and other lettering", settings.models.captioner)} +
         service_options(settings.services);
}

OptionTable index_options(Settings& settings) {
  return caption_options(settings) + sound_options(settings) +
         OptionTable{flag("screen-text", "Read the words that are shown in the picture", settings.screen_text),
                     text("text-encoder", "The model that matches questions to text", settings.models.text_encoder)};
}

OptionTable api::frame_choice_options(std::vector<double>& at, int& count, double& fps) {
  return {
      times("at", "The frames on screen at these times, such as 2.5,1:30", at, {0, media::max_duration}),
      integer("count", "This many frames, evenly spread", count, {1, 1e6, true}),
      number("fps", "This many frames for each second", fps, {0.00001, 1000, true}),
  };
}

OptionTable frame_options(FrameOptions& options) {
  const OptionTable saving = {
      path("out", "The folder to save them in", options.out),
      choice("format", "The kind of image file", options.format, {"jpg", "png"}),
      flag("overwrite", "Replace files of the same name that hold something else", options.overwrite),
  };
  return frame_choice_options(options.at, options.count, options.fps) + saving;
}

OptionTable complexity_options(ComplexityOptions& options) {
  return {
      integers("window", "d: the seconds on each side that a frame is compared with; several take one pass",
               options.windows, {1, 3600}),
      frame_encoder(options.frame_encoder),
  };
}

}  // namespace vidask
