#include <algorithm>
#include <array>

#include "base/error.h"
#include "nn/tokenizer/unicode.h"
#include "nn/tokenizer/word_model.h"

namespace vidask::nn {
namespace {

bool attaches_to_previous_word(std::string_view token) {
  constexpr std::array starts{".", "?", "!", ",", "n't", "'m", "'s", "'ve", "'re"};
  return std::ranges::any_of(starts, [&](const char* start) { return token.starts_with(start); });
}

class WordPieceModel final : public WordModel {
 public:
  WordPieceModel(JsonView root, const Vocabulary& vocabulary)
      : vocabulary_(vocabulary),
        continuation_(root["model"]["continuing_subword_prefix"].text()),
        max_word_characters_(root["model"]["max_input_chars_per_word"].integer()),
        tidy_spaces_(root["decoder"]["cleanup"].boolean_or(true)) {
    const std::optional<int> unknown = vocabulary.find(root["model"]["unk_token"].text());
    if (!unknown) fail(ErrorCode::bad_input, "the vocabulary lacks its token for unknown words");
    unknown_id_ = *unknown;
  }

  std::vector<int> encode(const std::vector<std::string_view>& words) const override {
    std::vector<int> ids;
    for (const std::string_view word : words) {
      const std::size_t before = ids.size();
      if (append_pieces(word, ids)) continue;
      ids.resize(before);
      ids.push_back(unknown_id_);
    }
    return ids;
  }

  std::string join(const std::vector<std::string_view>& tokens) const override {
    std::string text;
    for (std::string_view token : tokens) {
      if (!text.empty() && token.starts_with(continuation_)) {
        token.remove_prefix(continuation_.size());
      } else if (!text.empty() && !(tidy_spaces_ && attaches_to_previous_word(token))) {
        text += ' ';
      }
      text += token;
    }
    return text;
  }

 private:
  // Takes the longest known piece again and again. Returns whether they cover the word.
  bool append_pieces(std::string_view word, std::vector<int>& ids) const {
    if (std::ssize(word) - std::ranges::count_if(word, continues_character) > max_word_characters_) return false;
    std::string piece;
    for (std::string_view prefix; !word.empty(); prefix = continuation_) {
      piece.assign(prefix).append(word);
      std::optional<int> id;
      while (piece.size() > prefix.size() && !(id = vocabulary_.find_ordinary(piece))) piece.pop_back();
      if (!id) return false;
      ids.push_back(*id);
      word.remove_prefix(piece.size() - prefix.size());
    }
    return true;
  }

  const Vocabulary& vocabulary_;
  std::string continuation_;
  std::int64_t max_word_characters_;
  bool tidy_spaces_;
  int unknown_id_ = 0;
};

}  // namespace

std::unique_ptr<WordModel> make_word_piece_model(JsonView root, const Vocabulary& vocabulary) {
  return std::make_unique<WordPieceModel>(root, vocabulary);
}

}  // namespace vidask::nn
