#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace vidask {

using Json = nlohmann::json;

// `source` names the text in the error for invalid JSON.
Json parse_json(std::string_view text, std::string_view source);
Json read_json(const std::filesystem::path& path);

// Invalid UTF-8, which a file name may hold, becomes U+FFFD. A negative indent gives one line.
std::string to_json_text(const Json& value, int indent = -1);

}  // namespace vidask
