#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "vidask/observer.h"
#include "vidask/options.h"

// Benchmarks and their scores. Every rate is in percent.
namespace vidask {

// What goes with a benchmark's questions.
struct DatasetOptions {
  enum class Base { automatic, zero, one };

  std::string split;                   // Picks among a folder's or a hub dataset's files: a part of their path.
  std::filesystem::path answers;       // Id -> answer, as EgoSchema's subset_answers.json.
  std::filesystem::path types;         // Id -> types, as LLoVi's categories of EgoSchema.
  std::filesystem::path truth_spans;   // NExT-GQA's gsub file, or id -> spans.
  Base answer_base = Base::automatic;  // The number that stands for the first option.
};

struct ScoreOptions {
  // `own` keeps the choices that a file has, and reads other replies by `careful`.
  enum class Parser { own, careful, llovi, videoads };

  std::filesystem::path predictions;
  std::filesystem::path spans;  // Predicted ones.
  Parser parser = Parser::own;
  bool verdicts = false;  // Count each reply's "rating", as TempCompass's files have one, in place of parsing it.
  DatasetOptions::Base choice_base = DatasetOptions::Base::automatic;
  DatasetOptions dataset;
  int threads = 0;  // As in EngineOptions.
};

OptionTable dataset_options(DatasetOptions& options);
// Those of the dataset too.
OptionTable score_options(ScoreOptions& options);

// A row that could not be used.
struct BadRow {
  std::string file;
  std::string place;  // Such as "line 12".
  std::string cause;
};

// A rate with its 95% confidence interval, in which a video's questions are not taken to be independent.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct TypeScore {
  std::string type;
  std::string label;  // What the benchmark's tables call it, if not `type`.
  int count = 0;
  int correct = 0;
  Estimate accuracy;
};

// NExT-GQA's measures of predicted time spans.
struct Grounding {
  int count = 0;
  double miop = 0;
  double iop_03 = 0;  // Questions whose IoP is at least 0.3.
  double iop_05 = 0;
  double miou = 0;
  double iou_03 = 0;
  double iou_05 = 0;
  double acc_gqa = 0;  // A right answer, with an IoP of at least 0.5.
};

// One place in the list of options, as the model saw it.
struct PositionCount {
  int chosen = 0;
  int answers = 0;  // Questions whose right option stood here.
  int correct = 0;  // Of those.
};

struct Scores {
  std::string dataset;  // The format's name.
  int count = 0;        // Questions with a known answer: the denominator.
  int videos = 0;
  int correct = 0;
  // These four are part of `count`, and wrong.
  int unparsed = 0;
  int refused = 0;
  int failed = 0;
  int missing = 0;
  int unlabelled = 0;  // Not part of `count`.
  int judged = 0;      // Answers that a judge decided.

  Estimate accuracy;
  std::optional<Estimate> mean_of_types;
  bool headline_is_mean_of_types = false;  // In the benchmark's own tables.
  // Over the answered questions only, as a scorer that drops the others reports it.
  std::optional<double> accuracy_of_answered;
  std::optional<double> chance;  // Of a uniform guess among the options.

  std::vector<TypeScore> by_type;  // A question counts in each of its types.
  std::vector<TypeScore> groups;   // NExT-QA's causal, temporal and descriptive questions.
  std::vector<PositionCount> positions;

  std::optional<Grounding> grounding;      // As the official scorer: questions with no predicted span are dropped.
  std::optional<Grounding> grounding_all;  // They score 0.
  std::optional<Grounding> whole_video;    // Of giving the whole video as the span of every question.
};

// Two runs on the questions that both were given.
struct PairedTest {
  int count = 0;
  int only_first = 0;  // Right in the first run and wrong in the second.
  int only_second = 0;
  Estimate difference;  // The first's accuracy less the second's, in points.
  double p_value = 1;   // Two-sided.
};

struct ScoreResult {
  Scores scores;
  std::vector<BadRow> bad_rows;  // Of the questions and of the predictions.
  int unknown_predictions = 0;   // Their ids name no question.
};

// Scores options.predictions and options.spans against `source`: a file of questions, a folder or hf:OWNER/NAME. With
// neither, `source` is a run's folder. Needs no model.
ScoreResult score(const std::string& source, const ScoreOptions& options = {}, const Observer& observer = {});

std::string to_json(const ScoreResult& result);

}  // namespace vidask
