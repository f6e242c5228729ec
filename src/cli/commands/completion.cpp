#include "cli/commands.h"
#include "cli/session.h"

namespace vidask::cli {
namespace {

constexpr const char* bash_script =
#include "vidask.bash.inc"
    ;
constexpr const char* zsh_script =
#include "vidask.zsh.inc"
    ;
constexpr const char* fish_script =
#include "vidask.fish.inc"
    ;

void add_shell(Command& completion, const std::string& shell, const char* script, const char* example) {
  completion.add(shell, "Print the script for " + shell, example).action = [script](Session& session) {
    if (session.format == "json") throw Error(ErrorCode::usage, "a shell's script has no JSON form");
    session.console.print(script);
    return ExitStatus::done;
  };
}

}  // namespace

void add_completion_command(Command& program) {
  const char* for_bash = "  vidask completion bash > ~/.local/share/bash-completion/completions/vidask";
  Command& command = program.add("completion", "Print a script that lets a shell complete commands", for_bash);
  add_shell(command, "bash", bash_script, for_bash);
  add_shell(command, "zsh", zsh_script, "  vidask completion zsh > ~/.zfunc/_vidask");
  add_shell(command, "fish", fish_script, "  vidask completion fish > ~/.config/fish/completions/vidask.fish");
}

}  // namespace vidask::cli
