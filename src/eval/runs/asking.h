#pragma once

#include <functional>

#include "eval/runs/plan.h"

namespace vidask::eval {

// Asks all that is left of the plan, and calls `on_record` as each question is answered or fails. `task` names the work
// in reports of progress.
void ask_all(Plan& plan, const timeline::Context& context, bool needs_captioner, const std::string& task,
             const std::function<void(const Record&)>& on_record);

}  // namespace vidask::eval
