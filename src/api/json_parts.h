#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "formats/json.h"
#include "vidask/results.h"

// What the JSON of all commands has in common.
namespace vidask {

// For measures whose later digits are noise. Times stay exact, so that one can be passed back to find its frame.
double rounded(double value);

Json or_null(const std::string& text);
template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const TimeSpan& span);
Json json_of(const Segment& segment);
Json json_of(const Evidence& evidence);
Json json_of(const Skipped& unseen);
Json json_of(const Outcome& outcome);
Json json_of(const VideoComplexity::AtWindow& at);
Json json_of(const VideoComplexity& video);
Json json_of_timings(const StageTimes& timings);

// For a type that is not named above, pass its function.
template <class Item>
Json array_of(const std::vector<Item>& items, std::type_identity_t<Json (*)(const Item&)> convert = json_of) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

Json with_outcome(const Outcome& outcome, Json members);
// As it is printed.
std::string document(const Json& value);

// `names` follow the order of the enumerators, which count from 0.
template <class Enum, class... Names>
std::string_view name_at(Enum value, Names... names) {
  return std::array{names...}.at(static_cast<std::size_t>(value));
}

}  // namespace vidask
