#include "api/option_makers.h"
#include "api/service_options.h"
#include "vidask/export.h"

namespace vidask {
namespace {

using namespace api;

enum class Preset { none, llovi_egoschema, llovi_next };

void apply(Preset preset, AskOptions& options) {
  if (preset == Preset::none) return;
  AnswerOptions& answer = options.answer;
  Settings& settings = options.timeline;
  answer.option_orders = 1;
  answer.transcript = AnswerOptions::Transcript::none;
  settings.sampling = {.method = SamplingSettings::Method::dense};
  if (preset == Preset::llovi_egoschema) {
    answer.strategy = Strategy::summary;
    settings.sampling.frames_per_caption = 4;
    settings.captions.samples = 5;
  } else {
    answer.strategy = Strategy::standard;
    settings.sampling.clip_seconds = settings.sampling.stride_seconds = 2;
    settings.captions.prompt = "In about 30 words, say what this picture shows.";
    settings.captions.max_tokens = 64;
  }
}

Option preset(AskOptions& options) {
  return choice_by_place("preset", "LLoVi's settings for a benchmark; other options override them",
                         {"none", "llovi-egoschema", "llovi-next"}, 0,
                         [&options](std::size_t place) { apply(static_cast<Preset>(place), options); });
}

Option strategy(Strategy& member) {
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(Strategy::video); ++i) names.emplace_back(name_of(static_cast<Strategy>(i)));
  return choice("strategy", "What the model is shown, and how it reasons; auto fits the model", member, names);
}

OptionTable showing_options(AnswerOptions& answer) {
  return {
      integer("frames", "The most frames to show", answer.frames, {1, 4096}),
      choice("pick", "Frames: those that bear on the question, those where the picture changes, or an even formula",
             answer.pick, {"relevant", "adaptive", "linspace", "interior", "middles"}),
      number("fps", "Frames, video: show this many for each second, in place of --frames and --pick", answer.fps,
             {0.00001, 1000, true}),
      choice("transcript", "The speech to show; auto picks lines where frames are picked, and else shows none",
             answer.transcript, {"auto", "none", "all", "at-frames"}),
      integer("speech-lines", "The most lines of speech to pick", answer.speech_lines, {0, 1e5}),
      integer("caption-every", "Show every Nth caption", answer.caption_every, {1, 1e6}),
      path("examples", "A file of solved questions to show first", answer.examples),
      integer("shots", "How many solved questions to show (default: 6 with --examples)", answer.shots, {1, 1000, true}),
  };
}

OptionTable reasoning_options(AnswerOptions& answer) {
  return {
      choice("summary-form", "Summary: made from the captions alone (c), with the question (cq), or its options too",
             answer.summary_form, {"c", "cq", "cqa"}),
      integer("summary-words", "The words to ask for in a summary", answer.summary_words, {10, 2e4}),
      integer("samples", "Self-consistency: the chains of thought that vote", answer.samples, {1, 1000}),
      choice("hints", "Reason through the question's sub-questions before answering", answer.hints,
             {"off", "one-turn", "turns"}),
      number("temperature", "Of the answering model (default: 0, or 0.7 for self-consistency)", answer.temperature,
             {0, 2, true}),
      integer("seed", "For everything that is sampled", answer.seed, {0, 2e9}),
      integer("option-orders", "Local models: ask with the options in up to this many orders, to cancel letter bias",
              answer.option_orders, {1, max_choices, true}),
      flag("ground", "Also find the span that answers the question", answer.ground),
      choice("ground-by", "Who finds the span; auto leaves it to the model unless that is small", answer.ground_by,
             {"auto", "model", "engine"}),
      integer("evidence", "The most moments to give as evidence", answer.evidence, {0, 1000}),
      integer("max-tokens", "The most tokens in an answer", answer.max_tokens, {1, 1e5}),
      integer("reasoning-tokens", "The most tokens in a chain of thought", answer.reasoning_tokens, {1, 1e5}),
      path("prompt", "A template to ask with, or a folder of templates named as the built-in ones", answer.prompt),
  };
}

}  // namespace

OptionTable api::answering_model_options(Settings& settings) {
  return index_options(settings) + OptionTable{chat_model("llm", "The model that answers", settings.models.llm)};
}

OptionTable ask_options(AskOptions& options) {
  AnswerOptions& answer = options.answer;
  return OptionTable{preset(options), strategy(answer.strategy)} + showing_options(answer) + reasoning_options(answer) +
         answering_model_options(options.timeline);
}

}  // namespace vidask
