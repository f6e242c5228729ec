#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace vidask::answer {

struct ParsedChoice {
  enum class Kind { chosen, refused, unparsed };

  Kind kind = Kind::unparsed;
  std::optional<int> choice;  // Counts from 0.

  bool operator==(const ParsedChoice&) const = default;
};

enum class ParseRule {
  careful,   // By letter or by text, and only when the reply settles on one option.
  llovi,     // The reply's first character.
  videoads,  // The first capital in range after a known phrase, even inside a word.
};

// `options` are as the model saw them, lettered from A. Takes time in proportion to the reply's length.
ParsedChoice parse_choice(std::string_view reply, std::span<const std::string> options,
                          ParseRule rule = ParseRule::careful);

// The reply, trimmed, without blocks such as <think>...</think>. A block that never closes runs to the end, and one
// that was opened by the prompt runs from the start.
std::string without_reasoning(std::string_view reply);

}  // namespace vidask::answer
