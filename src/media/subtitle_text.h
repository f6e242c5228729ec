#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vidask::media {

inline constexpr std::string_view word_joiner = "\u2060";

// Control characters and runs of spaces become one space, and invisible marks are dropped.
std::string one_line(std::string_view text);

struct Entity {
  std::size_t length = 0;
  char32_t character = 0;
};
// Such as "&amp;" or "&#39;", if `text` starts with one.
std::optional<Entity> leading_entity(std::string_view text);

// A line of SRT or WebVTT without its markup.
std::string plain_line(std::string_view line);

// The lines of a SubStation event's text, without markup or drawings.
std::vector<std::string> plain_ass_lines(std::string_view text);

}  // namespace vidask::media
