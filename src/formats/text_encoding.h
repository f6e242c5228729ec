#pragma once

#include <string>
#include <string_view>

namespace vidask {

// A text file's bytes as valid UTF-8 with no byte order mark. Throws ErrorCode::bad_input, naming `source`, for bytes
// that are not text in any known encoding.
std::string to_utf8(std::string_view bytes, std::string_view source);

}  // namespace vidask
