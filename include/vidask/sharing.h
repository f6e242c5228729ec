#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "vidask/evaluation.h"
#include "vidask/results.h"

// Moving work between machines: portable timelines, and the runs of shards.
namespace vidask {

struct TimelineExportOptions {
  std::filesystem::path out;
  bool images = false;   // The cached image encodings, which outweigh all the rest many times.
  bool by_path = false;  // A file that the store has not seen at its path is passed over, and not read.
};

OptionTable timeline_export_options(TimelineExportOptions& options);

struct ExportedTimelines {
  std::int64_t videos = 0;
  std::uint64_t bytes = 0;
  std::vector<Outcome> problems;  // The paths for which nothing is stored.
};

// In videos.
struct ImportedTimelines {
  std::int64_t added = 0;
  std::int64_t extended = 0;
  std::int64_t unchanged = 0;
  std::vector<Outcome> problems;  // The files that could not be read, or only in part.
};

std::string to_json(const ExportedTimelines& result);
std::string to_json(const ImportedTimelines& result);

// Joins the runs or sweeps of all the shards of one evaluation into `out`, as if it had never been split. Throws
// ErrorCode::usage, and writes nothing, if a shard is absent, repeated or made in another way. Needs no dataset or
// model.
EvalResult merge_runs(const std::vector<std::filesystem::path>& shards, const std::filesystem::path& out,
                      const Observer& observer = {});

// For a scheduler of the caller's own: one path for each result that Engine::index, or Engine::complexity, would give.
std::vector<std::filesystem::path> inputs_of_index(const std::vector<std::filesystem::path>& paths,
                                                   const Observer& observer = {});
std::vector<std::filesystem::path> inputs_of_complexity(const std::vector<std::filesystem::path>& paths,
                                                        const Observer& observer = {});
// In seconds, from the file's header. 0 if it cannot be read.
double duration_of(const std::filesystem::path& video, const Observer& observer = {});

}  // namespace vidask
