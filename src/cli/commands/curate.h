#pragma once

#include "cli/command.h"

namespace vidask::cli {

// The first argument of each subcommand of `curate`.
inline const Command::Path& project_folder(Command& command) { return command.path("PROJECT", "The project's folder"); }

}  // namespace vidask::cli
