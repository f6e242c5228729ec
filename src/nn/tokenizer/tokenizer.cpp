#include "nn/tokenizer/tokenizer.h"

#include "base/error.h"
#include "formats/json_view.h"
#include "nn/tokenizer/normalizer.h"
#include "nn/tokenizer/pre_tokenizer.h"
#include "nn/tokenizer/unicode.h"
#include "nn/tokenizer/word_model.h"

namespace vidask::nn {
namespace {

// Returns whether it is byte-level BPE; if not, it is WordPiece.
bool check_kind(JsonView root) {
  // Early files name no type for their model, so the decoder tells the kind.
  const std::string_view decoder = root["decoder"]["type"].text_or("none");
  const std::string_view model = root["model"]["type"].text_or(decoder == "ByteLevel" ? "BPE" : decoder);
  if (model == "BPE" && decoder == "ByteLevel") return true;
  if (model == "WordPiece" && decoder == "WordPiece") return false;
  fail(ErrorCode::unsupported, "the model {} with the decoder {}", model, decoder);
}

}  // namespace

struct Tokenizer::Parts {
  Parts(JsonView root, bool byte_level, const fs::path& path)
      : source(path.string()),
        normalizer(root["normalizer"]),
        pre_tokenizer(root["pre_tokenizer"], byte_level),
        vocabulary(root),
        model(byte_level ? make_byte_pair_model(root, vocabulary) : make_word_piece_model(root, vocabulary)) {}

  std::string source;
  Normalizer normalizer;
  PreTokenizer pre_tokenizer;
  Vocabulary vocabulary;
  std::unique_ptr<WordModel> model;
};

Tokenizer::Tokenizer(const fs::path& tokenizer_json) {
  JsonView::read(tokenizer_json, [&](JsonView root) {
    try {
      parts_ = std::make_unique<Parts>(root, check_kind(root), tokenizer_json);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unsupported) throw;
      fail(ErrorCode::unsupported, "declares {}; vidask supports byte-level BPE and BERT's WordPiece", error.what());
    }
  });
}

Tokenizer::Tokenizer(Tokenizer&&) noexcept = default;
Tokenizer& Tokenizer::operator=(Tokenizer&&) noexcept = default;
Tokenizer::~Tokenizer() = default;

std::vector<int> Tokenizer::encode(std::string_view plain_text) const {
  const std::string text = parts_->normalizer.apply(repair_utf8(plain_text));
  return parts_->model->encode(parts_->pre_tokenizer.split(text));
}

std::string Tokenizer::decode(std::span<const int> ids) const {
  std::vector<std::string_view> tokens;
  for (const int id : ids) {
    if (parts_->vocabulary.is_text(id)) tokens.push_back(parts_->vocabulary.token(id));
  }
  return repair_utf8(parts_->model->join(tokens));
}

std::optional<int> Tokenizer::find(std::string_view token) const { return parts_->vocabulary.find(token); }

int Tokenizer::id_of(std::string_view token) const {
  const std::optional<int> id = find(token);
  if (!id) fail(ErrorCode::bad_input, "{} has no token {}", parts_->source, token);
  return *id;
}

int Tokenizer::size() const { return parts_->vocabulary.size(); }

}  // namespace vidask::nn
