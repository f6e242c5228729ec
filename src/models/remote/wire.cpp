#include "models/remote/wire.h"

#include <algorithm>
#include <charconv>

#include "vidask/error.h"

namespace vidask::models::remote {

Json parse_or_null(std::string_view text) try { return parse_json(text, "the reply"); } catch (const Error&) {
  return nullptr;
}

const Json& at(const Json& value, std::string_view path) {
  static const Json nothing;
  const Json* reached = &value;
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    std::size_t place = SIZE_MAX;
    std::from_chars(step.begin(), step.end(), place);
    if (const auto member = reached->find(step); member != reached->end()) {
      reached = &*member;
    } else if (reached->is_array() && place < reached->size()) {
      reached = &(*reached)[place];
    } else {
      return nothing;
    }
  }
  return *reached;
}

const Json& array_at(const Json& value, std::string_view path) {
  static const Json empty = Json::array();
  const Json& found = at(value, path);
  return found.is_array() ? found : empty;
}

std::string text_at(const Json& value, std::string_view path) {
  const Json& found = at(value, path);
  return found.is_string() ? found.get<std::string>() : "";
}

std::optional<int> count_at(const Json& value, std::string_view path) {
  // Small enough that a few can be added up.
  constexpr double most = 1e8;
  const Json& found = at(value, path);
  if (!found.is_number() || found.get<double>() < 0) return std::nullopt;
  return static_cast<int>(std::min(found.get<double>(), most));
}

}  // namespace vidask::models::remote
