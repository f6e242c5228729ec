#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "vidask/options.h"
#include "vidask/scoring.h"

// Describing a benchmark and writing it out for others. The work is done by members of Engine.
namespace vidask {

// A project's accepted questions, or any that `eval` reads.
struct QuestionSource {
  std::string name;              // A project's folder, a file or folder of questions, or hf:OWNER/NAME.
  std::filesystem::path videos;  // Empty for the questions' own folder.
  DatasetOptions dataset;
};

bool is_project(const std::filesystem::path& folder);

struct StatisticsOptions {
  std::string table;    // The one table to keep; empty keeps all.
  bool measure = true;  // The complexity of the videos that a project's filter has not measured.
  std::string frame_encoder = ModelNames().frame_encoder;
};

struct PublishOptions {
  enum class Layout { questions, videoads, lmms_eval };

  std::filesystem::path out;  // A new or empty folder.
  Layout layout = Layout::questions;
  std::string name;   // Empty for the source's own.
  bool link = false;  // To the videos, in place of copying them.
  Settings speech;    // For the transcripts of the VideoAds layout.
};

struct Published {
  std::filesystem::path folder;
  std::string name;  // As lmms-eval's --tasks takes it.
  PublishOptions::Layout layout = PublishOptions::Layout::questions;
  int questions = 0;
  int videos = 0;
  int transcripts = 0;
  std::vector<std::string> problems;  // Each question that was left out and each transcript that is lacking, with why.
};

OptionTable source_options(QuestionSource& source);
OptionTable statistics_options(StatisticsOptions& options);
OptionTable publish_options(PublishOptions& options);

const char* name_of(PublishOptions::Layout layout);
std::string to_json(const Published& published);

}  // namespace vidask
