#include "formats/json.h"

#include "base/error.h"
#include "base/files.h"

namespace vidask {
namespace {

// The parser has no limits of its own. Copying or printing a value recurses, and freeing one allocates, which ends the
// process if memory has run out.
void check_size(std::string_view text, std::string_view source) {
  constexpr int deepest = 64;
  constexpr int most_values = 10'000'000;
  int depth = 0;
  int values = 1;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      if (c == '\\') ++i;
    } else if (c == ',' && ++values > most_values) {
      fail(ErrorCode::limit, "{} holds more than {} values", source, most_values);
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > deepest) {
      fail(ErrorCode::limit, "{} is nested more than {} levels deep", source, deepest);
    }
  }
}

}  // namespace

Json parse_json(std::string_view text, std::string_view source) {
  check_size(text, source);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    fail(ErrorCode::bad_input, "{} is not valid JSON: {}", source, error.what());
  }
}

Json read_json(const fs::path& path) { return parse_json(read_file(path), path.string()); }

std::string to_json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace vidask
