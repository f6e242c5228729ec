#pragma once

#include "base/files.h"
#include "vidask/evaluation.h"

namespace vidask::eval {

// Each of `shards` is a run or a sweep; a run that was not split counts as shard 1/1. Checks all before it writes any.
// Answers that `out` holds and the shards lack are kept. The results have no scores.
std::vector<RunResult> merge_shards(const std::vector<fs::path>& shards, const fs::path& out, const Observer& observer);

}  // namespace vidask::eval
