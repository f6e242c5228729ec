#pragma once

#include <vector>

#include "eval/runs/plan.h"
#include "vidask/evaluation.h"

namespace vidask::api {

// One for each combination of the sweep's values, with its ranges checked.
std::vector<eval::RunRequest> runs_of(const EvalOptions& options);

}  // namespace vidask::api
