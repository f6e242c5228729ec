#include <algorithm>
#include <exception>
#include <span>
#include <string_view>

#include "cli/command_line.h"
#include "cli/session.h"
#include "vidask/export.h"

namespace vidask::cli {
namespace {

ExitStatus run(std::span<const char* const> arguments) {
  Console console;
  // A script that asks for JSON gets it even when the rest of its command line cannot be read.
  bool json = std::ranges::find(arguments, std::string_view("--json")) != arguments.end();
  try {
    const CommandLine call = parse_command_line(arguments);
    json = call.format == "json";
    if (call.command == nullptr) {
      console.print(call.text);
      return ExitStatus::done;
    }
    Session session(call.engine, call.format, console);
    session.config = call.config;
    return call.command->action(session);
  } catch (const std::exception& failure) {
    const Error error = as_error(failure);
    console.say(error.code() == ErrorCode::cancelled ? "cancelled; finished work is kept" : error.what());
    try {
      if (json) console.print(to_json(error));
    } catch (const Error&) {
      return ExitStatus::failed;  // The cause has been told, and there is nowhere to write more.
    }
    console.end_if_signalled();
    return error.code() == ErrorCode::usage ? ExitStatus::wrong_usage : ExitStatus::failed;
  }
}

}  // namespace
}  // namespace vidask::cli

int main(int argc, char** argv) { return static_cast<int>(vidask::cli::run({argv, argv + argc})); }
