#pragma once

#include <set>

#include "eval/runs/examples.h"

namespace vidask::eval {

// One run of a sweep, as it was asked for.
struct RunRequest {
  fs::path folder;
  RunOptions options;
  Manifest manifest;  // With its version, settings and swept options.
  Shard shard;
  std::set<std::string> only_videos;  // Empty for all.
  bool plans_only = false;
};

// Questions that are asked of the same material, one after another, so that it is computed once.
struct Group {
  Source source;
  const Item* first = nullptr;
  std::vector<std::size_t> places;  // Among the run's records.
};

// All that is known of a run before any model runs.
struct Plan {
  Benchmark& benchmark;
  answer::Answerer answerer;
  Run run;      // With the answers that its folder already holds.
  Items items;  // One for each record.
  std::vector<ChosenExample> examples;
  std::vector<Group> groups;  // What is left to ask.
};

// Throws for whatever would spoil the whole run: settings that differ from its folder's, a model that lacks what the
// strategy needs, frames that cannot go in one request, or no question that can be asked. Writes nothing.
Plan plan_run(Benchmark& benchmark, const RunRequest& request, const timeline::Context& context);

inline Question question_of(const Record& record, const Item& item) {
  return {record.question, record.options, item.hints};
}

}  // namespace vidask::eval
