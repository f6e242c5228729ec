#pragma once

#include <string>
#include <string_view>

namespace vidask {

// 32 hex digits of XXH3, for keys of stored work. Fast, and no defence against a forger.
std::string fingerprint(std::string_view bytes);

}  // namespace vidask
