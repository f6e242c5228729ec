#pragma once

#include <string>
#include <string_view>

namespace vidask::media {

// "en" for "en", "ENG", "en-US" or "English". A rarer language keeps its code of two or three letters.
// Empty for anything else.
std::string language_code(std::string_view name);

}  // namespace vidask::media
