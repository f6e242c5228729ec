#include "formats/json.h"

#include "base/error.h"
#include "base/files.h"

namespace vidask {
namespace {

// The parser has no limit of its own, and copying or printing a value recurses.
void check_nesting(std::string_view text, std::string_view source) {
  constexpr int deepest = 64;
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      if (c == '\\') ++i;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > deepest) {
      fail(ErrorCode::limit, "{} is nested more than {} levels deep", source, deepest);
    }
  }
}

}  // namespace

Json parse_json(std::string_view text, std::string_view source) {
  check_nesting(text, source);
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
