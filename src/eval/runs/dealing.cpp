#include "eval/runs/dealing.h"

#include "formats/hash.h"

namespace vidask::eval {

bool is_dealt_to(const Shard& shard, std::string_view name) {
  return shard.count == 1 || std::stoll(fingerprint(name).substr(0, 15), nullptr, 16) % shard.count == shard.number - 1;
}

std::string text_of(const Shard& shard) { return std::to_string(shard.number) + '/' + std::to_string(shard.count); }

}  // namespace vidask::eval
