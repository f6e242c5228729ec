#include "cli/commands/curate.h"

#include "cli/commands.h"

namespace vidask::cli {

void add_curate_commands(Command& program) {
  [[maybe_unused]] Command& curate =
      program.add("curate", "Build a benchmark from your own videos", "  vidask curate status my-benchmark");
}

}  // namespace vidask::cli
