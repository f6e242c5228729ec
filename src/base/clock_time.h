#pragma once

#include <optional>
#include <string_view>

namespace vidask {

// Of "90.5", "1:30.5" or "0:01:30.5". Nothing for any other text.
std::optional<double> parse_seconds(std::string_view text);

}  // namespace vidask
