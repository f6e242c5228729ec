#pragma once

#include <string>
#include <vector>

#include "formats/json_view.h"
#include "nn/tokenizer/unicode.h"

namespace vidask::nn {

// The changes made to text before it is split: none, NFC, or BERT's.
class Normalizer {
 public:
  explicit Normalizer(JsonView declared) { add(declared); }
  std::string apply(std::string valid_utf8) const;

 private:
  void add(JsonView declared);

  std::vector<CodePoints (*)(const CodePoints&)> steps_;
};

}  // namespace vidask::nn
