#pragma once

#include <string>
#include <string_view>

namespace vidask {

// Changes A to Z only, whatever the locale.
std::string lower_case(std::string_view text);

std::string trimmed(std::string_view text, std::string_view spaces = " \t\r\n");

}  // namespace vidask
