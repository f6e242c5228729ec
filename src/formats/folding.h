#pragma once

#include <string>
#include <string_view>

namespace vidask {

// One spelling for texts that differ only in letter case or in how Unicode encodes them.
std::string folded(std::string_view text);

}  // namespace vidask
