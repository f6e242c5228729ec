#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "vidask/answer.h"
#include "vidask/settings.h"
#include "vidask/types.h"

namespace vidask {

struct EngineOptions {
  std::filesystem::path store;  // Empty for the user's data folder.
  int threads = 0;              // 0 for every CPU that the process may use.
  Precision precision = Precision::fast;
  int image_cache_mb = 4096;
};

// Captions that were made elsewhere, to be used in place of a video.
struct CaptionSource {
  // LLoVi's JSON, a subtitle file, or a folder with one such file for each video. Empty for none.
  std::filesystem::path path;
  double fps = 1;                   // Captions per second, where the file has no times.
  std::filesystem::path durations;  // JSON: video id -> seconds. Without it, a video ends with its captions.
};

struct AskOptions {
  Settings timeline;
  AnswerOptions answer;
  bool full_index = false;  // Even of a long video, which otherwise gets a coarse pass.
  CaptionSource captions;
  std::string
      video_id;  // In those captions. Empty for the name that the video is given by, with or without its extension.
};

// Exactly one of `at`, `count` and `fps` is set.
struct FrameOptions {
  enum class Format { jpeg, png };

  std::vector<double> at;
  int count = 0;
  double fps = 0;
  std::filesystem::path out;
  Format format = Format::jpeg;
  bool overwrite = false;
};

struct ComplexityOptions {
  std::vector<int> windows = {10};
  std::string frame_encoder = ModelNames().frame_encoder;
};

// One member of an options struct, as users meet it. Every front end builds its interface from these, so a name, a
// default and a range are each stated once. It refers to the struct, which must outlive it.
struct Option {
  enum class Type { flag, integer, number, time, text, path, choice };

  std::string name;  // Such as "max-gap".
  std::string help;
  Type type = Type::text;
  bool is_list = false;
  std::vector<std::string> choices;
  std::string default_text;  // The member's value when this was made; empty when that stands for "not set".

  // Parses one text (a flag takes "true" or "false"), or any number for a list, into the member.
  std::function<void(std::span<const std::string>)> set;
  // Both throw ErrorCode::usage for a value that is out of range.
  std::function<void()> check;
};

// When several are given, set them in this order: "model" comes before the roles that it sets.
using OptionTable = std::vector<Option>;
OptionTable operator+(OptionTable first, const OptionTable& second);

// Values by the name of their option, as they would be typed. A name may have "_" for "-".
using OptionValues = std::map<std::string, std::vector<std::string>>;
// Sets and checks them in the table's order. A name that the table lacks is ErrorCode::usage.
void set_options(const OptionTable& table, const OptionValues& values);

OptionTable engine_options(EngineOptions& options);
OptionTable caption_options(Settings& settings);
// For a command that reports its usage.
OptionTable dry_run_options(Settings& settings);
OptionTable speech_options(Settings& settings);
OptionTable screen_text_options(Settings& settings);
// Captions, speech and their search.
OptionTable index_options(Settings& settings);
// Those of indexing too.
OptionTable ask_options(AskOptions& options);
// What the one video of `ask` is known from: a full index or a coarse pass, or a caption file.
OptionTable ask_source_options(AskOptions& options);
OptionTable frame_options(FrameOptions& options);
OptionTable complexity_options(ComplexityOptions& options);

}  // namespace vidask
