#include "formats/json.h"

#include "base/error.h"
#include "base/files.h"

namespace vidask {

Json parse_json(std::string_view text, std::string_view source) {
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
