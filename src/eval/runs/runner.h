#pragma once

#include <functional>
#include <span>

#include "eval/runs/plan.h"

namespace vidask::eval {

using ContextMaker = std::function<timeline::Context(const Settings&)>;

// Without scores or usage.
RunResult result_of(const Run& run);

// Checks every run, and tells of all that is absent or damaged, before it starts the first. The results have no scores.
std::vector<RunResult> run_all(Benchmark& benchmark, std::span<const RunRequest> requests,
                               const ContextMaker& context_for);

}  // namespace vidask::eval
