#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "vidask/scoring.h"

namespace vidask {

// The run folders in `folder`, itself included, down to four levels. Hidden folders are left out.
std::vector<std::filesystem::path> find_runs_under(const std::filesystem::path& folder);

struct RunSummary {
  std::string started;  // UTC, as 2026-01-31T12:00:00Z.
  std::string dataset;
  std::string model;  // That answered. Like the next, empty for a run of people.
  std::string strategy;
  Scores scores;
};

RunSummary summarize_run(const std::filesystem::path& run);
std::string to_json(const RunSummary& summary);

}  // namespace vidask
