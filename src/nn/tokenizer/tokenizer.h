#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace vidask::nn {

// Byte-level BPE or WordPiece, as a tokenizer.json declares it. Const members may be called from several threads.
class Tokenizer {
 public:
  // Throws ErrorCode::unsupported for any other kind of tokenizer.
  explicit Tokenizer(const fs::path& tokenizer_json);
  Tokenizer(Tokenizer&&) noexcept;
  Tokenizer& operator=(Tokenizer&&) noexcept;
  ~Tokenizer();

  // Adds no markers and reads none: "<|im_end|>" or "<|0.00|>" is spelled out like any other text. The one special
  // token that can come back is WordPiece's for an unknown word. Invalid UTF-8 is read as U+FFFD.
  std::vector<int> encode(std::string_view plain_text) const;
  // Valid UTF-8. Skips special tokens, and ids with no token, which a model with padded output rows can choose.
  std::string decode(std::span<const int> ids) const;

  // `token` is spelled as in tokenizer.json.
  std::optional<int> find(std::string_view token) const;
  int id_of(std::string_view token) const;
  // One more than the largest id.
  int size() const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace vidask::nn
