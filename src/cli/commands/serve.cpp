#include <cstdlib>

#include "cli/commands.h"
#include "cli/session.h"
#include "vidask/server.h"

namespace vidask::cli {
namespace {

void add_serve_command(Command& program) {
  Command& command = program.add("serve", "Start the web app and the HTTP API",
                                 "  vidask serve footage/\n"
                                 "  vidask serve ads/ --runs runs --llm ollama:qwen3:8b\n"
                                 "  vidask serve footage/ --host 0.0.0.0");
  const auto& folders = command.paths("FOLDER", "Folders of videos for the library", Need::optional);
  const auto& runs = command.paths("--runs", "A folder to look for runs in; may be repeated", Need::optional);
  const auto& project = command.path("--project", "The folder of a benchmark to build; made if absent", Need::optional);
  const auto& hosts =
      command.repeated("--download-from", "A host, such as youtube.com, that the project's pages may download from");
  auto& options = command.options(server_options);
  command.action = [&](Session& session) {
    options.folders = folders;
    options.runs = runs;
    options.project = project;
    options.download_hosts = hosts;
    if (const char* token = std::getenv("VIDASK_TOKEN")) options.token = token;
    Server server(session.engine_options, options);
    session.announce(server.link());
    server.run(session.observer);
    return ExitStatus::done;
  };
}

void add_mcp_command(Command& program) {
  Command& command = program.add("mcp", "Offer ask, search, frames and transcript to an agent, on standard input",
                                 "  vidask mcp\n"
                                 "  vidask mcp footage/ --llm ollama:qwen3:8b");
  const auto& folders = command.paths("FOLDER", "The only folders that the agent may read videos in", Need::optional);
  const auto& options = command.options(ask_options);
  command.action = [&](Session& session) {
    serve_mcp(session.engine_options, {folders, options}, session.observer);
    return ExitStatus::done;
  };
}

}  // namespace

void add_server_commands(Command& program) {
  add_serve_command(program);
  add_mcp_command(program);
}

}  // namespace vidask::cli
