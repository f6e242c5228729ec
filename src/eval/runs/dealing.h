#pragma once

#include <string>
#include <string_view>

#include "eval/runs/run_folder.h"
#include "vidask/shard.h"

namespace vidask::eval {

inline constexpr int most_shards = 1'000'000;

// Whether the thing of this name falls to the shard. Stored runs rest on this, so it never changes.
bool is_dealt_to(const Shard& shard, std::string_view name);
// As "2/8".
std::string text_of(const Shard& shard);

inline Shard shard_of(const Manifest& manifest) {
  return manifest.share ? Shard{manifest.share->shard, manifest.share->shards} : Shard{};
}

}  // namespace vidask::eval
