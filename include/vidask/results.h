#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "vidask/answer.h"
#include "vidask/covered.h"
#include "vidask/services.h"
#include "vidask/types.h"

namespace vidask {

enum class Status { ok, partial, failed };

// How the work on one file went.
struct Outcome {
  std::filesystem::path path;
  Status status = Status::ok;
  std::string problem;            // Why it is partial, or failed.
  std::vector<TimeSpan> missing;  // What a partial result lacks.
};

// What a budget of captions left out.
struct Skipped {
  int moments = 0;
  int shots = 0;  // Those with no caption at all.
  std::vector<TimeSpan> spans;
};

// Seconds by stage.
using StageTimes = std::vector<std::pair<std::string, double>>;

struct AskResult {
  Outcome outcome;
  Answer answer;
  Skipped unseen;
  StageTimes timings;
  Covered covered;
  Usage usage;
  bool is_dry_run = false;  // Then the usage is an estimate, and nothing of a chat model's is given.
  // Only for a folder.
  std::vector<std::filesystem::path> videos;  // Those that the answer was drawn from, best first.
  std::vector<Outcome> problems;              // The files that could not be indexed, or only in part.
};

struct IndexedVideo {
  Outcome outcome;
  double duration = 0;
  int captions = 0;
  int speech_segments = 0;
  int screen_texts = 0;
  Skipped unseen;
  StageTimes timings;
  Usage usage;
  bool is_dry_run = false;
};

// Captions, speech, on-screen text or shots.
struct TrackResult {
  Outcome outcome;
  std::vector<Segment> segments;
  std::string source;    // For speech: "subtitles", "whisper" or "none".
  std::string origin;    // The model, or the subtitle track.
  std::string language;  // Empty when unknown.
  Skipped unseen;
  Usage usage;
  bool is_dry_run = false;
};

struct SavedFrame {
  double wanted = 0;
  double time = 0;  // When the frame that is on screen at `wanted` appeared.
  std::filesystem::path path;
};

struct FramesResult {
  Outcome outcome;
  std::vector<SavedFrame> frames;
};

struct VideoComplexity {
  struct AtWindow {
    int window = 0;
    double complexity_duration = 0;  // VideoAds' D_cpx.
    double complexity = 0;           // V_cpx.
  };

  Outcome outcome;
  int frames = 0;
  std::vector<AtWindow> windows;  // Empty if it failed.
};

struct StoredVideo {
  std::filesystem::path path;  // Where it was last seen.
  std::string hash;
  bool file_exists = false;
  double duration = 0;
  std::int64_t captions = 0;  // Like the next two, over all settings.
  std::int64_t speech_segments = 0;
  std::int64_t image_bytes = 0;
};

struct ModelInfo {
  std::string name;
  std::string identity;
  std::string role;  // "chat", "frames", "speech" or "text"; empty unless the model is a preset.
  bool is_default = false;
  bool is_present = false;        // Loads without a download.
  std::uint64_t total_bytes = 0;  // Of a preset's whole download.
  std::uint64_t downloaded_bytes = 0;
  std::uint64_t packed_bytes = 0;
};

struct RemovedModel {
  std::string name;
  std::uint64_t freed_bytes = 0;
};

struct Diagnosis {
  std::string cpu;
  std::vector<std::string> cpu_features;
  std::string vector_target;
  std::string integer_product;
  std::string float_product;
  int threads = 0;
  std::filesystem::path store;
  std::filesystem::path cache;
  std::vector<ModelInfo> default_models;
  std::vector<std::string> problems;  // What would stop a command. A model that is yet to be downloaded is not one.
};

}  // namespace vidask
