#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_view.h"
#include "nn/tokenizer/vocabulary.h"

namespace vidask::nn {

// Turns words into tokens and back.
class WordModel {
 public:
  virtual ~WordModel() = default;
  virtual std::vector<int> encode(const std::vector<std::string_view>& words) const = 0;
  // The result may hold parts of characters.
  virtual std::string join(const std::vector<std::string_view>& tokens) const = 0;
};

// `root` is all of tokenizer.json. The vocabulary must outlive the model.
std::unique_ptr<WordModel> make_byte_pair_model(JsonView root, const Vocabulary& vocabulary);
std::unique_ptr<WordModel> make_word_piece_model(JsonView root, const Vocabulary& vocabulary);

}  // namespace vidask::nn
