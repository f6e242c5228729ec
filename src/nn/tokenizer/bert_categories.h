#pragma once

#include <cstdint>
#include <string>

#include <utf8proc.h>

// The tokenizers package, which models of BERT's kind are trained with, classes characters by an old Unicode. The marks
// and punctuation added since are letters to it, and a few characters have changed class.
namespace vidask::nn {

utf8proc_category_t bert_category(std::int32_t code_point);
// Matches one character.
std::string bert_punctuation_pattern();

}  // namespace vidask::nn
