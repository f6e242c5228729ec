#include "models/remote/wire.h"

#include <algorithm>
#include <charconv>

namespace vidask::models::remote {

Json parse_or_null(std::string_view text) {
  Json value = Json::parse(text, nullptr, false);
  if (value.is_discarded()) value = nullptr;
  return value;
}

const Json& at(const Json& value, std::string_view path) {
  static const Json nothing;
  if (path.empty()) return value;
  const std::string_view step = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(step.size() + 1, path.size()));
  if (const auto member = value.find(step); member != value.end()) return at(*member, path);
  std::size_t place = SIZE_MAX;
  std::from_chars(step.begin(), step.end(), place);
  return value.is_array() && place < value.size() ? at(value[place], path) : nothing;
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
