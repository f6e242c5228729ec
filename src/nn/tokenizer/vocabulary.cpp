#include "nn/tokenizer/vocabulary.h"

#include "base/error.h"

namespace vidask::nn {
namespace {

constexpr std::int64_t max_tokens = 1 << 22;

std::uint64_t hash_of(std::string_view spelling) { return std::hash<std::string_view>()(spelling); }

bool is_marker(std::string_view token) {
  return (token.starts_with('<') && token.ends_with('>')) || (token.starts_with('[') && token.ends_with(']'));
}

}  // namespace

Vocabulary::Vocabulary(JsonView root) {
  root["model"]["vocab"].for_each_member(
      [&](std::string_view spelling, JsonView id) { add(spelling, id.integer(), Kind::ordinary); });
  root["added_tokens"].for_each_element([&](JsonView added) {
    const std::string_view spelling = added["content"].text();
    const bool special = added["special"].boolean_or(false);
    // Added tokens are never looked for in text. That suits markers, but a model trained with added words needs them.
    if (!special && !is_marker(spelling)) fail(ErrorCode::unsupported, "the added word \"{}\"", spelling);
    add(spelling, added["id"].integer(), special ? Kind::special : Kind::added);
  });

  ids_ = IndexTable(entries_.size());
  for (int id = 0; id < size(); ++id) {
    if (entries_[id].kind == Kind::unused) continue;
    ids_.assign(hash_of(token(id)), [&](int other) { return token(other) == token(id); }, id);
  }
}

void Vocabulary::add(std::string_view spelling, std::int64_t id, Kind kind) {
  if (id < 0 || id >= max_tokens) fail(ErrorCode::limit, "the token id {} is not in 0 to {}", id, max_tokens - 1);
  if (id >= size()) entries_.resize(id + 1);
  entries_[id] = {static_cast<std::uint32_t>(spellings_.size()), static_cast<std::uint32_t>(spelling.size()), kind};
  spellings_ += spelling;
}

std::optional<int> Vocabulary::find(std::string_view spelling) const {
  return ids_.find(hash_of(spelling), [&](int id) { return token(id) == spelling; });
}

std::optional<int> Vocabulary::find_ordinary(std::string_view spelling) const {
  const std::optional<int> id = find(spelling);
  return id && entries_[*id].kind == Kind::ordinary ? id : std::nullopt;
}

bool Vocabulary::is_text(int id) const {
  return id >= 0 && id < size() && (entries_[id].kind == Kind::ordinary || entries_[id].kind == Kind::added);
}

}  // namespace vidask::nn
