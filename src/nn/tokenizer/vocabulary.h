#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_view.h"
#include "nn/tokenizer/index_table.h"

namespace vidask::nn {

// The model's tokens and the added ones, spelled as in tokenizer.json.
class Vocabulary {
 public:
  explicit Vocabulary(JsonView root);

  int size() const { return static_cast<int>(entries_.size()); }
  std::optional<int> find(std::string_view spelling) const;
  // Like find, but blind to added tokens, which plain text must not turn into.
  std::optional<int> find_ordinary(std::string_view spelling) const;
  // Whether `id`, which may be any number, has a token that is not special.
  bool is_text(int id) const;
  std::string_view token(int id) const { return {spellings_.data() + entries_[id].offset, entries_[id].length}; }

 private:
  enum class Kind : std::uint8_t { unused, ordinary, added, special };
  struct Entry {
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
    Kind kind = Kind::unused;
  };

  void add(std::string_view spelling, std::int64_t id, Kind kind);

  std::string spellings_;
  std::vector<Entry> entries_;
  IndexTable ids_;
};

}  // namespace vidask::nn
