#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/scoring.h"
#include "vidask/services.h"
#include "vidask/shard.h"

namespace vidask {

// All that one run of a benchmark can be given, and so all that a sweep can vary.
struct RunOptions {
  // The papers' ways: frames at even steps, and options in one order unless the strategy is `automatic`. Every video is
  // indexed in full.
  AskOptions ask = {.answer = {.pick = AnswerOptions::Pick::linspace, .option_orders = 0}};
  int limit = 0;  // The size of a sample, drawn with ask.answer.seed; 0 takes every question.
  bool shuffle_options = false;
  std::string judge;  // A model that rates the free-form answers which match no reference.
};

// An option by its name on the command line, and values for it as they would be typed there.
struct SweptOption {
  std::string name;
  std::vector<std::string> values;
};

inline constexpr std::size_t max_sweep_runs = 1000;

struct EvalOptions {
  std::filesystem::path out;
  std::filesystem::path videos;  // Empty for the questions' own folder.
  DatasetOptions dataset;
  RunOptions run;
  // There is a run for each combination of these values, which are set over `run` in this order.
  std::vector<SweptOption> sweep;
  Shard shard;
  // For a scheduler of the caller's own.
  std::vector<std::string> only_videos;  // As the dataset names them. Empty for all.
  bool plans_only = false;               // Checks the runs and writes their folders, but asks nothing.
};

// Giving several values to an option of RunOptions adds it to the sweep.
OptionTable eval_options(EvalOptions& options);

struct RunResult {
  std::filesystem::path folder;
  std::vector<std::pair<std::string, std::string>> swept;  // The options that set it apart in its sweep.
  Scores scores;
  int questions = 0;
  int kept = 0;        // Answered before the run was resumed.
  int unanswered = 0;  // Failed or missing, whether or not their answer is known.
  double seconds = 0;  // Of the whole run, before it was resumed too.
  Usage usage;         // Of this call.
};

struct EvalResult {
  std::vector<RunResult> runs;  // Never empty.
  std::vector<BadRow> bad_rows;
  bool is_dry_run = false;  // Then nothing was written, there are no scores, and the usage is an estimate.
};

std::string to_json(const EvalResult& result);

struct RunExportOptions {
  enum class Layout { llovi, egoschema_json, egoschema_csv, summaries };

  Layout layout = Layout::llovi;
  std::filesystem::path backup;  // Another run, whose choice stands in where this one has none.
};

OptionTable run_export_options(RunExportOptions& options);
// A run's answers in another tool's layout. Needs no dataset or model.
std::string export_run(const std::filesystem::path& run, const RunExportOptions& options = {},
                       const Observer& observer = {});

}  // namespace vidask
