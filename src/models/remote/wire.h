#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/json.h"

// Reading what a server sent, in which any member may be absent, null or of another type.
namespace vidask::models::remote {

// Null for text that is not JSON.
Json parse_or_null(std::string_view text);

// `path` is member names and array places between slashes, as in "choices/0/message". Null if it leads nowhere.
const Json& at(const Json& value, std::string_view path);
// These three give an empty result for a value of another type.
const Json& array_at(const Json& value, std::string_view path);
std::string text_at(const Json& value, std::string_view path);
std::optional<int> count_at(const Json& value, std::string_view path);

}  // namespace vidask::models::remote
