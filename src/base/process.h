#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "vidask/observer.h"

namespace vidask {

// Runs a program from PATH with no shell and no input, passes on each line of its output and errors, and returns
// whether it succeeded. Cancelling ends it and its children. Throws ErrorCode::not_found if there is no such program.
bool run_program(std::vector<std::string> arguments, const std::function<void(std::string_view)>& on_line,
                 const Observer& observer);

}  // namespace vidask
