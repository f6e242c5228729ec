#include "answer/words.h"

#include <unordered_set>

#include "base/text.h"

namespace vidask::answer {

Words::Words(std::string_view sentence) {
  const std::string text = lower_case(sentence);
  for (std::size_t start = 0, end = 1; start < text.size(); start = end++) {
    const auto continues = [&] {
      if (!is_digit(text[start])) return is_letter(text[start]) && is_letter(text[end]);
      return is_digit(text[end]) || ((text[end] == ':' || text[end] == '.') && is_digit(text[end + 1]));
    };
    while (end < text.size() && continues()) ++end;
    if (static_cast<unsigned char>(text[start]) > ' ') words_.push_back(text.substr(start, end - start));
  }
}

bool is_filler(std::string_view word) {
  static const std::unordered_set<std::string_view> fillers = {
      "a",    "an",   "the",   "this",  "that", "these", "those", "any",   "anyone", "there",  "here",  "it",
      "its",  "he",   "she",   "they",  "his",  "her",   "their", "of",    "in",     "on",     "at",    "to",
      "with", "for",  "from",  "by",    "as",   "and",   "or",    "just",  "after",  "before", "while", "is",
      "are",  "was",  "were",  "be",    "do",   "does",  "did",   "has",   "have",   "had",    "what",  "which",
      "who",  "whom", "whose", "where", "when", "why",   "how",   "shown", "seen",   "video",  "clip"};
  return fillers.contains(word);
}

std::vector<std::string> stems_of(std::string_view text) {
  const Words words(text);
  std::vector<std::string> stems;
  for (int i = 0; i < words.size(); ++i) {
    std::string word = trimmed(words[i], "'");
    if (word.ends_with("'s")) word.resize(word.size() - 2);
    if (word.empty() || !(is_letter(word[0]) || is_digit(word[0])) || is_filler(word)) continue;
    for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
      if (word.size() < ending.size() + 3 || !word.ends_with(ending) || word.ends_with("ss")) continue;
      word.resize(word.size() - ending.size());
      break;
    }
    stems.push_back(std::move(word));
  }
  std::ranges::sort(stems);
  stems.erase(std::ranges::unique(stems).begin(), stems.end());
  return stems;
}

}  // namespace vidask::answer
