#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/project.h"
#include "vidask/services.h"

// The steps that fill a project. Each may be stopped and run again: it does only what is left, and changes nothing that
// a person wrote or decided. Those that need models are members of Engine.
namespace vidask {

struct StepResult {
  struct Problem {
    std::string subject;  // A file, a URL, a row or a question.
    std::string cause;
  };

  int done = 0;
  int unchanged = 0;  // Finished before.
  int flagged = 0;
  std::vector<Problem> problems;
  Usage usage;
};

struct CollectOptions {
  std::string category;  // If empty, that of a video in a folder is the subfolder that holds it.
  bool copy = false;     // Into the project's folder.
  std::vector<std::string> searches;
  int results = 20;  // The most videos to take from each search or playlist.
};

// Each source is a file, a folder, or the URL of a video or a playlist. A video that the project has, under any name,
// is not added again, but is found again if it had gone.
StepResult collect_videos(Project& project, const std::vector<std::filesystem::path>& sources,
                          const CollectOptions& options, const Observer& observer = {});

// From a CSV, JSON Lines or JSON file. `by` wrote the rows that name no author.
StepResult import_questions(Project& project, const std::filesystem::path& file, const Author& by);

// A limit of 0 turns its check off.
struct FilterOptions {
  double min_duration = 30;
  double min_complexity = 30;
  double max_still = 0.8;    // The share of a video in which nothing moves.
  double max_overlap = 0.6;  // The share of a video that is also in another.
  std::string frame_encoder = ModelNames().frame_encoder;
};

struct WritingOptions {
  Settings models;  // The captioner looks at the frames, and the LLM has only text.
  int frames = 8;
  int seed = 0;
  bool again = false;  // Also redoes what a model did for items that nobody has decided on.
};

struct DraftOptions {
  WritingOptions writing;
  int per_video = 3;  // Up to so many drafts, counting those that were rejected.
};

OptionTable collect_options(CollectOptions& options);
// No times, or a start and an end.
OptionTable span_options(std::vector<double>& span);
OptionTable filter_options(FilterOptions& options);
OptionTable draft_options(DraftOptions& options);
OptionTable merge_options(WritingOptions& options);
OptionTable review_options(WritingOptions& options);

std::string to_json(const StepResult& result);

}  // namespace vidask
