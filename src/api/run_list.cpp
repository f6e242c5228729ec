#include "vidask/run_list.h"

#include <algorithm>

#include "api/json_parts.h"
#include "api/scores_json.h"
#include "base/files.h"
#include "eval/scoring/predictions.h"

namespace vidask {
namespace {

void add_runs(const fs::path& folder, int levels, std::vector<fs::path>& runs) {
  if (eval::is_run_folder(folder)) return runs.push_back(folder);
  if (levels == 0) return;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.is_directory(unreadable) && !entry.path().filename().string().starts_with('.'))
      add_runs(entry.path(), levels - 1, runs);
  }
}

}  // namespace

std::vector<fs::path> find_runs_under(const fs::path& folder) {
  std::vector<fs::path> runs;
  add_runs(folder, 4, runs);
  std::ranges::sort(runs);
  return runs;
}

RunSummary summarize_run(const fs::path& run) {
  eval::Run read = eval::read_run(run);
  eval::Manifest& manifest = read.manifest;
  return {manifest.started, manifest.dataset, manifest.models["llm"].name, manifest.settings["strategy"], score(read)};
}

std::string to_json(const RunSummary& summary) {
  return document({{"started", summary.started},
                   {"dataset", summary.dataset},
                   {"model", or_null(summary.model)},
                   {"strategy", or_null(summary.strategy)},
                   {"scores", json_of(summary.scores)}});
}

}  // namespace vidask
