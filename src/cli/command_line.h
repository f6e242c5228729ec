#pragma once

#include <memory>
#include <span>
#include <string>

#include "cli/command.h"
#include "vidask/config.h"

namespace vidask::cli {

// What the user asked for.
struct CommandLine {
  std::unique_ptr<Command> program;
  const Command* command = nullptr;  // Part of `program`. Null when there is only `text` to print.
  std::string text;                  // Help, the version, or completions.
  std::string format;
  EngineOptions engine;
  ConfigFile config;
};

// `arguments` start with the program's name. Throws ErrorCode::usage.
CommandLine parse_command_line(std::span<const char* const> arguments);

}  // namespace vidask::cli
