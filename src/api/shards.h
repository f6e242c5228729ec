#pragma once

#include "api/inputs.h"
#include "vidask/shard.h"

namespace vidask::api {

// A file is dealt by its name and size, which are the same wherever it is mounted and however it is reached.
std::vector<Input> share_of(std::vector<Input> inputs, const Shard& shard, const Observer& observer);

}  // namespace vidask::api
