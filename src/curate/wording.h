#pragma once

#include <string>
#include <string_view>
#include <vector>

// What can be told of short answers from their words alone. The lists of words are English.
namespace vidask::curate {

inline char letter_of(std::size_t option) { return static_cast<char>('A' + option); }

// Trimmed, with one space for each run of spaces and control characters.
std::string one_line(std::string_view text);
// In the style of every option: a capital first, unless the word has one later, and no full stop at the end.
std::string as_option(std::string_view text);

// But for letter case and a last full stop.
bool is_same_text(std::string_view a, std::string_view b);
// In order, without articles, marks or endings, and with digits for "three".
std::vector<std::string> key_words(std::string_view text);
// One says what the other does and perhaps more, so it cannot be right alone: "a butterfly" and "a pink butterfly".
bool one_implies_other(std::string_view a, std::string_view b);
bool is_negated(std::string_view text);
// They have the same numbers, and both or neither are negated.
bool agree_in_numbers_and_negation(std::string_view a, std::string_view b);

// Whether the right option is so much longer or shorter than every other that this gives it away.
bool stands_out_by_length(const std::vector<std::string>& options, std::size_t right);

// The lines of a reply that hold text, without their bullets, letters, numbers and quotation marks.
std::vector<std::string> listed_in(std::string_view reply);

}  // namespace vidask::curate
