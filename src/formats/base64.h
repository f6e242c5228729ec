#pragma once

#include <string>
#include <string_view>

namespace vidask {

std::string base64(std::string_view bytes);
// Throws ErrorCode::bad_input for a text that is not base64.
std::string from_base64(std::string_view text);

}  // namespace vidask
