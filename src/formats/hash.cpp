#include "formats/hash.h"

#include <format>

#include <xxhash.h>

namespace vidask {

std::string fingerprint(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return std::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace vidask
