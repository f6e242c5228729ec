#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "vidask/options.h"

namespace vidask::cli {

enum class Command {
  print_text,  // Help, or the version.
  ask,
  index,
  captions,
  transcribe,
  shots,
  frames,
  complexity,
  list,
  remove,
  list_models,
  fetch_models,
  remove_model,
  doctor,
};

// What the user asked for. Each command reads the members that concern it.
struct Invocation {
  Command command = Command::print_text;
  std::string text;
  std::string format = "text";  // Or "json", "srt", "vtt" or "csv".

  std::filesystem::path video;
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> model_names;
  Question question;

  EngineOptions engine;
  AskOptions ask;  // Its timeline settings serve the other commands too.
  FrameOptions frames;
  ComplexityOptions complexity;
};

// `arguments` start with the program's name. Throws ErrorCode::usage.
Invocation parse_command_line(std::span<const char* const> arguments);

}  // namespace vidask::cli
