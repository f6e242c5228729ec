#include "eval/runs/examples.h"

#include <algorithm>

#include "base/error.h"
#include "timeline/fail_alone.h"

namespace vidask::eval {

std::vector<ChosenExample> choose_examples(Benchmark& benchmark, Items candidates, const RunOptions& options) {
  constexpr std::size_t papers_shots = 6;
  std::size_t wanted = options.ask.answer.shots;
  if (const fs::path& file = options.ask.answer.examples; !file.empty()) {
    candidates.clear();
    for (const Item& item : benchmark.examples_in(file).items) candidates.push_back(&item);
    if (wanted == 0) wanted = std::min(papers_shots, candidates.size());
  }
  std::vector<ChosenExample> chosen;
  std::string obstacle = "too few questions have a known answer";
  for (const Item* item : candidates) {
    if (chosen.size() == wanted) break;
    if (!item->is_labelled()) continue;
    const auto error = timeline::fail_alone([&] {
      answer::check({item->question, item->options});
      chosen.push_back({item, benchmark.locate(*item, options)});
    });
    if (error) obstacle = error->what();
  }
  if (chosen.size() < wanted)
    fail(ErrorCode::usage, "only {} of {} examples can be shown: {}", chosen.size(), wanted, obstacle);
  return chosen;
}

void show_examples(Benchmark& benchmark, std::span<const ChosenExample> chosen, answer::Answerer& answerer,
                   const timeline::Context& context) {
  std::vector<answer::Example> examples;
  for (const auto& [item, source] : chosen) {
    answer::Material material = benchmark.material_of(*item, source, context, answerer.options()).material;
    examples.push_back({{item->question, item->options},
                        item->answer,
                        item->references.empty() ? "" : item->references.front(),
                        std::make_shared<const answer::Material>(std::move(material))});
  }
  if (!examples.empty()) answerer.show_examples(examples, answer::models_of(context));
}

void show_examples(answer::Answerer& answerer, const CaptionSource& captions, const timeline::Context& context) {
  const AnswerOptions& options = answerer.options();
  if (options.examples.empty()) {
    if (options.shots > 0) fail(ErrorCode::usage, "--shots needs --examples, a file of solved questions");
    return;
  }
  // The range is that of the question's own video.
  timeline::Context whole = context;
  whole.settings.from = whole.settings.to = 0;
  Benchmark benchmark(options.examples.string(), {}, context.observer);
  show_examples(
      benchmark,
      choose_examples(benchmark, {}, {.ask = {.timeline = whole.settings, .answer = options, .captions = captions}}),
      answerer, whole);
}

}  // namespace vidask::eval
