#pragma once

#include "cli/command_line.h"
#include "cli/console.h"

namespace vidask::cli {

enum class ExitStatus { done = 0, failed = 1, wrong_usage = 2, in_part = 3 };

ExitStatus run_command(const Invocation& call, Console& console);

}  // namespace vidask::cli
