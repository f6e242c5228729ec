#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "vidask/types.h"

namespace vidask::answer {

// The first run of numbers in a reply, such as "[4, 12]", "moments 4-12" or "7", lowest first. One in square brackets
// goes before any in the prose around it.
std::optional<std::pair<long, long>> cited_numbers(std::string_view reply);

// The first clock times in a text, such as "01:05-01:12" or "at 1:05". One time stands for its second.
std::optional<TimeSpan> cited_times(std::string_view text);

}  // namespace vidask::answer
