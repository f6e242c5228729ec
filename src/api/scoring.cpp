#include "vidask/scoring.h"

#include <algorithm>

#include "api/option_makers.h"
#include "base/error.h"
#include "eval/datasets/side_files.h"
#include "eval/scoring/prediction_file.h"

namespace vidask {
namespace {

using Parser = ScoreOptions::Parser;

answer::ParseRule rule_of(Parser parser) {
  return parser == Parser::llovi      ? answer::ParseRule::llovi
         : parser == Parser::videoads ? answer::ParseRule::videoads
                                      : answer::ParseRule::careful;
}

ScoreResult score_run(const std::string& folder, const ScoreOptions& options) {
  if (std::error_code absent; !fs::is_directory(folder, absent)) {
    fail(ErrorCode::usage, "{} is no run's folder; to score questions, pass --predictions FILE or --spans FILE",
         folder);
  }
  if (options.verdicts || !options.dataset.split.empty()) {
    fail(ErrorCode::usage, "--verdicts and --split are for --predictions, not for a run");
  }
  const std::vector<fs::path> runs = eval::find_runs(folder);
  if (runs.size() > 1) {
    fail(ErrorCode::usage, "{} holds {} runs; name one, such as {}, or compare them with `vidask report`", folder,
         runs.size(), runs.front().string());
  }
  eval::Run run = eval::read_run(runs.front());
  eval::parse_again(run, rule_of(options.parser));
  eval::Answered answered = eval::answered_in(run);
  eval::add_side_files(answered.dataset, options.dataset);
  return {eval::score(answered.dataset, answered.predictions), std::move(answered.dataset.bad_rows)};
}

}  // namespace

OptionTable dataset_options(DatasetOptions& options) {
  return {
      api::text("split", "Of a folder or an hf: dataset, read the files with this in their path", options.split),
      api::path("answers", "A file of the true answers by id, such as EgoSchema's subset_answers.json",
                options.answers),
      api::path("types", "A file of the questions' types by id", options.types),
      api::path("truth-spans", "A file of the true spans, such as NExT-GQA's gsub_test.json", options.truth_spans),
      api::choice("answer-base", "The number of the first option in the true answers", options.answer_base,
                  {"auto", "zero", "one"}),
  };
}

OptionTable score_options(ScoreOptions& options) {
  const OptionTable own = {
      api::path("predictions", "A file of choices or replies by id, from vidask or another tool", options.predictions),
      api::path("spans", "A file of predicted time spans by id", options.spans),
      api::choice("parser", "How raw replies are read; `own` keeps the choices that a file has", options.parser,
                  {"own", "careful", "llovi", "videoads"}),
      api::flag("verdicts", "Count the rating that the file gives each reply, as TempCompass's do", options.verdicts),
      api::choice("choice-base", "The number of the first option in the predictions", options.choice_base,
                  {"auto", "zero", "one"}),
  };
  return own + dataset_options(options.dataset);
}

ScoreResult score(const std::string& source, const ScoreOptions& options, const Observer& observer) {
  if (options.predictions.empty() && options.spans.empty()) return score_run(source, options);
  eval::Dataset dataset = eval::read_dataset(source, options.dataset, observer);
  const bool has_spans = std::ranges::any_of(dataset.items, [](const eval::Item& item) { return !item.spans.empty(); });
  if (!options.spans.empty() && !has_spans) {
    fail(ErrorCode::usage, "{} has no true spans to compare --spans with; pass --truth-spans FILE", source);
  }
  if (!has_spans && std::ranges::none_of(dataset.items, &eval::Item::is_labelled)) {
    fail(ErrorCode::usage, "{} has no true answers to score against; pass --answers FILE", source);
  }
  eval::PredictionFiles files = eval::read_predictions(dataset, options, rule_of(options.parser), observer);
  ScoreResult result{eval::score(dataset, files.predictions), std::move(dataset.bad_rows), files.unknown};
  std::ranges::move(files.bad_rows, std::back_inserter(result.bad_rows));
  return result;
}

}  // namespace vidask
