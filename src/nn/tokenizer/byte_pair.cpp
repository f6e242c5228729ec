#include <algorithm>
#include <array>
#include <compare>
#include <queue>

#include "base/error.h"
#include "nn/tokenizer/unicode.h"
#include "nn/tokenizer/word_model.h"

namespace vidask::nn {
namespace {

// Tokens are spelled with a visible character for each byte: itself if it is one, or else the next from U+0100 on.
constexpr auto character_of_byte = [] {
  std::array<std::int32_t, 256> characters{};
  std::int32_t next_spare = 256;
  for (int byte = 0; byte < 256; ++byte) {
    const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    characters[byte] = visible ? byte : next_spare++;
  }
  return characters;
}();

std::string spelling_of(std::string_view bytes) {
  CodePoints characters;
  for (const char byte : bytes) characters.push_back(character_of_byte[static_cast<std::uint8_t>(byte)]);
  return to_utf8(characters);
}

std::string bytes_of(std::string_view spelling) {
  std::string bytes;
  for (const std::int32_t character : to_code_points(spelling)) {
    const auto* found = std::ranges::find(character_of_byte, character);
    if (found == character_of_byte.end()) return std::string(spelling);  // An added token is spelled as itself.
    bytes += static_cast<char>(found - character_of_byte.begin());
  }
  return bytes;
}

class BytePairModel final : public WordModel {
 public:
  BytePairModel(JsonView model, const Vocabulary& vocabulary)
      : vocabulary_(vocabulary),
        whole_words_first_(model["ignore_merges"].boolean_or(false)),
        ranks_(model["merges"].size()) {
    for (const char* setting : {"continuing_subword_prefix", "end_of_word_suffix"}) {
      if (!model[setting].text_or("").empty()) fail(ErrorCode::unsupported, "BPE with {}", setting);
    }
    if (!model["dropout"].is_null()) fail(ErrorCode::unsupported, "BPE with dropout");
    const bool has_fallback = !model["unk_token"].is_null() || model["byte_fallback"].boolean_or(false);
    for (int byte = 0; byte < 256; ++byte) {
      byte_ids_[byte] = vocabulary.find_ordinary(to_utf8({character_of_byte[byte]})).value_or(none);
      if (byte_ids_[byte] == none && has_fallback) fail(ErrorCode::unsupported, "BPE with a token for unknown bytes");
    }
    read_merges(model["merges"]);
  }

  std::vector<int> encode(const std::vector<std::string_view>& words) const override {
    std::vector<int> ids;
    Workspace workspace;
    for (const std::string_view word : words) {
      const std::optional<int> whole = whole_words_first_ ? vocabulary_.find_ordinary(spelling_of(word)) : std::nullopt;
      if (whole) {
        ids.push_back(*whole);
      } else {
        merge_bytes(word, workspace, ids);
      }
    }
    return ids;
  }

  std::string join(const std::vector<std::string_view>& tokens) const override {
    std::string bytes;
    for (const std::string_view token : tokens) bytes += bytes_of(token);
    return bytes;
  }

 private:
  static constexpr int none = -1;

  struct Merge {
    int left, right, result;
  };
  struct Symbol {
    int id, previous, next;
  };
  struct Candidate {
    int rank, position;
    auto operator<=>(const Candidate&) const = default;
  };
  struct Workspace {
    std::vector<Symbol> symbols;  // A linked list; a symbol that was absorbed has no id.
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  };

  static std::uint64_t hash_of(int left, int right) { return static_cast<std::uint64_t>(left) << 24 | right; }
  auto is_merge_of(int left, int right) const {
    return [=, this](int rank) { return merges_[rank].left == left && merges_[rank].right == right; };
  }

  void read_merges(JsonView merges) {
    const std::size_t count = merges.size();
    merges_.reserve(count);
    std::string joined;
    merges.for_each_element([&](JsonView merge) {
      if (merges_.size() == count) fail(ErrorCode::limit, "there are more than {} merges", count);
      std::string_view left = merge.is_text() ? merge.text() : merge.at(0).text();
      const std::size_t space = merge.is_text() ? left.find(' ') : std::string_view::npos;
      const std::string_view right = space == std::string_view::npos ? merge.at(1).text() : left.substr(space + 1);
      left = left.substr(0, space);

      const std::optional<int> left_id = vocabulary_.find(left);
      const std::optional<int> right_id = vocabulary_.find(right);
      const std::optional<int> result = vocabulary_.find_ordinary(joined.assign(left).append(right));
      if (!result && vocabulary_.find(joined)) return;  // Text must not merge into an added token.
      if (!left_id || !right_id || !result) fail(ErrorCode::bad_input, "the merge {} {} lacks a token", left, right);
      merges_.push_back({*left_id, *right_id, *result});
      ranks_.assign(hash_of(*left_id, *right_id), is_merge_of(*left_id, *right_id), std::ssize(merges_) - 1);
    });
  }

  // Applies the lowest-ranked merge, leftmost first, until none is left.
  void merge_bytes(std::string_view word, Workspace& workspace, std::vector<int>& ids) const {
    auto& [symbols, candidates] = workspace;
    symbols.clear();
    for (const char byte : word) {
      // Some vocabularies lack a few control bytes. Those models were trained on text without them.
      const int id = byte_ids_[static_cast<std::uint8_t>(byte)];
      const int position = static_cast<int>(symbols.size());
      if (id != none) symbols.push_back({id, position - 1, position + 1});
    }
    const int end = static_cast<int>(symbols.size());
    const auto propose = [&](int position) {
      if (position == none || symbols[position].next == end) return;
      const int left = symbols[position].id;
      const int right = symbols[symbols[position].next].id;
      if (const auto rank = ranks_.find(hash_of(left, right), is_merge_of(left, right))) {
        candidates.push({*rank, position});
      }
    };
    for (int position = 0; position < end; ++position) propose(position);

    while (!candidates.empty()) {
      const auto [rank, position] = candidates.top();
      candidates.pop();
      Symbol& left = symbols[position];
      if (left.next == end || !is_merge_of(left.id, symbols[left.next].id)(rank)) continue;  // Overtaken since.
      Symbol& right = symbols[left.next];
      left = {merges_[rank].result, left.previous, right.next};
      right.id = none;
      if (left.next != end) symbols[left.next].previous = position;
      propose(left.previous);
      propose(position);
    }
    for (int position = 0; position != end; position = symbols[position].next) ids.push_back(symbols[position].id);
  }

  const Vocabulary& vocabulary_;
  bool whole_words_first_;
  std::array<int, 256> byte_ids_{};
  std::vector<Merge> merges_;  // By rank.
  IndexTable ranks_;
};

}  // namespace

std::unique_ptr<WordModel> make_byte_pair_model(JsonView root, const Vocabulary& vocabulary) {
  return std::make_unique<BytePairModel>(root["model"], vocabulary);
}

}  // namespace vidask::nn
