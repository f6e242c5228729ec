#include "nn/tokenizer/normalizer.h"

#include <algorithm>
#include <array>
#include <utility>

#include <utf8proc.h>

#include "base/error.h"
#include "nn/tokenizer/bert_categories.h"

namespace vidask::nn {
namespace {

CodePoints clean(const CodePoints& text) {
  CodePoints result;
  for (const std::int32_t c : text) {
    const utf8proc_category_t category = bert_category(c);
    const bool separator =
        category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
    const bool invisible =
        category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_CO;
    if (separator || c == '\t' || c == '\n' || c == '\r') {
      result.push_back(' ');
    } else if (!invisible && c != 0xFFFD) {
      result.push_back(c);
    }
  }
  return result;
}

CodePoints isolate_ideographs(const CodePoints& text) {
  // The ranges that the tokenizers package uses, which are not quite Unicode's blocks.
  constexpr std::array<std::pair<int, int>, 7> ideographs{{{0x3400, 0x4DBF},
                                                           {0x4E00, 0x9FFF},
                                                           {0xF900, 0xFAFF},
                                                           {0x20000, 0x2A6DF},
                                                           {0x2A700, 0x2B81F},
                                                           {0x2B920, 0x2CEAF},
                                                           {0x2F800, 0x2FA1F}}};
  CodePoints result;
  for (const std::int32_t c : text) {
    if (std::ranges::any_of(ideographs, [c](auto range) { return c >= range.first && c <= range.second; })) {
      result.insert(result.end(), {' ', c, ' '});
    } else {
      result.push_back(c);
    }
  }
  return result;
}

CodePoints strip_accents(const CodePoints& text) {
  CodePoints result = to_nfd(text);
  std::erase_if(result, [](std::int32_t c) { return bert_category(c) == UTF8PROC_CATEGORY_MN; });
  return result;
}

CodePoints lowercase(const CodePoints& text) {
  CodePoints result;
  for (const std::int32_t c : text) {
    result.push_back(utf8proc_tolower(c));
    if (c == U'İ') result.push_back(U'\u0307');  // The one letter whose lower case is two characters.
  }
  return result;
}

}  // namespace

void Normalizer::add(JsonView declared) {
  if (declared.is_null()) return;
  const std::string_view type = declared["type"].text();
  if (type == "Sequence") {
    declared["normalizers"].for_each_element([&](JsonView part) { add(part); });
  } else if (type == "NFC") {
    steps_.push_back(to_nfc);
  } else if (type == "BertNormalizer") {
    const bool uncased = declared["lowercase"].boolean_or(true);
    if (declared["clean_text"].boolean_or(true)) steps_.push_back(clean);
    if (declared["handle_chinese_chars"].boolean_or(true)) steps_.push_back(isolate_ideographs);
    if (declared["strip_accents"].boolean_or(uncased)) steps_.push_back(strip_accents);
    if (uncased) steps_.push_back(lowercase);
  } else {
    fail(ErrorCode::unsupported, "the normalizer {}", type);
  }
}

std::string Normalizer::apply(std::string valid_utf8) const {
  if (steps_.empty()) return valid_utf8;
  CodePoints text = to_code_points(valid_utf8);
  for (const auto step : steps_) text = step(text);
  return to_utf8(text);
}

}  // namespace vidask::nn
