#pragma once

#include <string>
#include <string_view>

namespace vidask {

std::string base64(std::string_view bytes);

}  // namespace vidask
