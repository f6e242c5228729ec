#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vidask::library {

// Text as the word index sees it. Equal characters get one form, and in scripts that put no spaces between words each
// character stands alone, so that a word is a phrase of characters.
std::string indexed_words(std::string_view text);

// What a user typed. Its only syntax is a pair of quotation marks.
struct Query {
  explicit Query(std::string_view typed);

  std::string meaning;  // For the text encoder.
  // The same letters with no sense. A passage that is as close to this as to `meaning` only looks like the query.
  std::string decoy;
  // The rest are in the form of indexed_words().
  std::vector<std::string> required;  // The quoted phrases.
  std::vector<std::string> terms;     // The other words, each once. Words such as "the" count only if they are all.
};

}  // namespace vidask::library
