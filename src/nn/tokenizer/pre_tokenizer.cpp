#include "nn/tokenizer/pre_tokenizer.h"

#include <memory>
#include <string>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/error.h"
#include "nn/tokenizer/bert_categories.h"

namespace vidask::nn {
namespace {

constexpr std::string_view gpt2_words = R"('(?:[stmd]|re|ve|ll)| ?(?:\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+)|\s+(?!\S)|\s+)";

enum class Matches { kept, removed };

// The patterns are written for Oniguruma, whose \s is Unicode's White_Space. PCRE2's also takes U+180E.
std::string to_pcre2_syntax(std::string_view pattern) {
  std::string result;
  while (!pattern.empty()) {
    const std::string_view item = pattern.substr(0, pattern.front() == '\\' ? 2 : 1);
    result += item == R"(\s)" ? R"(\p{White_Space})" : item == R"(\S)" ? R"(\P{White_Space})" : item;
    pattern.remove_prefix(item.size());
  }
  return result;
}

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

}  // namespace

class PreTokenizer::Splitter {
 public:
  explicit Splitter(std::string_view pattern, Matches matches = Matches::kept) : matches_(matches) {
    const std::string translated = to_pcre2_syntax(pattern);
    int error = 0;
    PCRE2_SIZE error_offset = 0;
    code_.reset(pcre2_compile(code_units(translated), translated.size(),
                              PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &error, &error_offset, nullptr));
    if (!code_) fail(ErrorCode::unsupported, "the pattern {}", pattern);
    pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);  // Where this is refused, matching is only slower.
  }

  std::vector<std::string_view> split(const std::vector<std::string_view>& pieces) const {
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(pcre2_match_data_create(1, nullptr),
                                                                                    pcre2_match_data_free);
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(match.get());
    std::vector<std::string_view> result;
    for (const std::string_view piece : pieces) {
      std::size_t done = 0;
      while (done < piece.size() && search(piece, done, match.get())) {
        if (bounds[0] > done) result.push_back(piece.substr(done, bounds[0] - done));
        if (matches_ == Matches::kept) result.push_back(piece.substr(bounds[0], bounds[1] - bounds[0]));
        done = bounds[1];
      }
      if (done < piece.size()) result.push_back(piece.substr(done));
    }
    return result;
  }

 private:
  bool search(std::string_view text, std::size_t from, pcre2_match_data* match) const {
    const int status = pcre2_match(code_.get(), code_units(text), text.size(), from,
                                   PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match, nullptr);
    if (status < PCRE2_ERROR_NOMATCH) fail(ErrorCode::limit, "the text has a word too long for the tokenizer");
    return status != PCRE2_ERROR_NOMATCH;
  }

  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code_{nullptr, pcre2_code_free};
  Matches matches_;
};

PreTokenizer::PreTokenizer(JsonView declared, bool byte_level) {
  add(declared);
  if (ends_with_byte_level_ != byte_level) fail(ErrorCode::unsupported, "a pre-tokenizer that does not suit its model");
}

PreTokenizer::~PreTokenizer() = default;

void PreTokenizer::add(JsonView declared) {
  const std::string_view type = declared["type"].text_or("none");
  if (ends_with_byte_level_) fail(ErrorCode::unsupported, "the pre-tokenizer {} after ByteLevel", type);
  if (type == "Sequence") {
    declared["pretokenizers"].for_each_element([&](JsonView part) { add(part); });
  } else if (type == "ByteLevel" && !declared["add_prefix_space"].boolean_or(true)) {
    if (declared["use_regex"].boolean_or(true)) splitters_.emplace_back(gpt2_words);
    ends_with_byte_level_ = true;
  } else if (type == "Digits") {
    splitters_.emplace_back(declared["individual_digits"].boolean_or(false) ? R"(\p{N})" : R"(\p{N}+)");
  } else if (type == "Split" && declared["behavior"].text() == "Isolated" && declared["pattern"]["Regex"].is_text()) {
    splitters_.emplace_back(declared["pattern"]["Regex"].text());
  } else if (type == "BertPreTokenizer") {
    splitters_.emplace_back(R"(\s+)", Matches::removed);
    splitters_.emplace_back(bert_punctuation_pattern());
  } else {
    fail(ErrorCode::unsupported, "the pre-tokenizer {} with settings that are not known", type);
  }
}

std::vector<std::string_view> PreTokenizer::split(std::string_view valid_utf8) const {
  if (valid_utf8.empty()) return {};
  std::vector<std::string_view> pieces{valid_utf8};
  for (const Splitter& splitter : splitters_) pieces = splitter.split(pieces);
  return pieces;
}

}  // namespace vidask::nn
