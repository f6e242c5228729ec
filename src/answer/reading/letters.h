#pragma once

#include <vector>

#include "answer/reading/option_texts.h"

namespace vidask::answer::reading {

// A letter that stands for an option, and is not the article "A", the pronoun "I" or a name.
struct Mention {
  int option = 0;
  int begin = 0;  // With the bracket or the word "option" before it.
  int end = 0;    // With the bracket and the option's text after it.
  bool is_denied = false;
  bool is_unclear = false;  // It is in a list such as "A or B", or another option's text follows it.
};

// In the reply's order.
std::vector<Mention> find_mentions(const Tokens& reply, const OptionTexts& texts);

// Where a claim such as "is the best answer" ends, if one starts at `i`; otherwise `i`.
int end_of_praise(const Tokens& reply, int i);

inline constexpr std::string_view praise =
    "correct right best final likely plausible accurate appropriate suitable fitting closest reasonable probable";
inline constexpr std::string_view answer_nouns = "answer option choice letter response prediction one match";

}  // namespace vidask::answer::reading
