#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace vidask::answer::reading {

// A word or one mark of punctuation. Markdown's and LaTeX's marks are not tokens.
struct Token {
  std::string text;  // In lower case.
  bool is_word = false;
  bool is_capitalised = false;
  bool is_spaced = true;  // White space, or the text's edge, comes before it.
  bool starts_line = true;
  bool is_stressed = false;  // It touches emphasis on both sides, as in **B**.
  bool is_doubted = false;   // "not", "whether" or the like comes earlier in its clause.
  bool is_supposed = false;  // Its sentence has both "if" and "would".
  int sentence = -1;
};

struct Range {
  int begin = 0;
  int end = 0;
};

// Whether `word` is one of `list`, whose words have a space between them.
bool is_among(std::string_view word, std::string_view list);

// Reads as empty tokens, each starting a line, past both ends.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  int size() const { return static_cast<int>(tokens_.size()); }
  const Token& operator[](int i) const { return i >= 0 && i < size() ? tokens_[i] : edge_; }
  bool is(int i, std::string_view list) const { return is_among((*this)[i].text, list); }
  // The first place from `i` that is not in `list`. Looks only a few tokens ahead, which keeps callers linear.
  int skip(int i, std::string_view list) const;

  const std::vector<Range>& sentences() const { return sentences_; }
  // From `i` to the end of its sentence.
  Range rest_of_sentence(int i) const { return {i, i < size() ? sentences_[tokens_[i].sentence].end : i}; }

 private:
  void mark_sentences();
  void mark_doubts();

  std::vector<Token> tokens_;
  std::vector<Range> sentences_;
  Token edge_;
};

}  // namespace vidask::answer::reading
