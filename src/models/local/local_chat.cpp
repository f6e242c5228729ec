#include "models/local/local_chat.h"

#include <algorithm>

#include "base/error.h"
#include "models/local/llama.h"
#include "models/local/reply_writer.h"

namespace vidask::models {
namespace {

// From about this many rows on, a step is bound by arithmetic and not by reading the weights.
constexpr int batch_size = 48;
// Some models take 262,144 tokens, whose keys and values would need 40 GB, and hours of a CPU to compute.
constexpr int most_context_tokens = 32768;
constexpr double most_small_parameters = 3e9;

bool has_eyes(const Config& config) {
  const std::string type = config.text("model_type", "");
  return type == "smolvlm" || type == "idefics3";
}

std::vector<int> end_tokens_of(const LocalModel& model, int end_of_turn) {
  const std::optional<fs::path> settings = model.checkpoint.find("generation_config.json");
  std::vector<int> tokens = (settings ? Config(*settings) : model.config).token_ids("eos_token_id");
  tokens.push_back(end_of_turn);
  return tokens;
}

// Whether each letter after "Answer:" is one token, and the same one that the letter is alone.
bool has_letter_tokens(const nn::Tokenizer& tokenizer) {
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    const std::string choice{' ', letter};
    const std::vector<int> alone = tokenizer.encode(choice);
    if (alone.size() != 1 || tokenizer.encode("Answer:" + choice).back() != alone.front()) return false;
  }
  return true;
}

double count_parameters(const nn::Decoder& decoder, bool shares_head) {
  const nn::TransformerShape& shape = decoder.transformer.shape();
  const double rows_in_layer = 2.0 * (shape.query_width() + shape.key_width()) + 3.0 * shape.hidden;
  return shape.width * (shape.layers * rows_in_layer + (shares_head ? 1 : 2) * decoder.token_embeddings.rows);
}

}  // namespace

LocalChat::LocalChat(const LocalModel& model)
    : model_(model),
      format_(has_eyes(model.config) ? ChatFormat{} : recognise_chat_format(model)),
      tokenizer_(model.checkpoint.file("tokenizer.json")),
      end_tokens_(end_tokens_of(model, tokenizer_.id_of(format_.end_marker()))),
      generator_(decoder_, model.runtime.pool, batch_size) {
  const bool sees = has_eyes(model.config);
  const Config text = sees ? model.config.section("text_config") : model.config;
  const std::string prefix = sees ? "model.text_model." : "model.";
  const bool shares_head = model.config.flag("tie_word_embeddings", false);
  model.config.require(!model.config.has("quantization_config"), "quantization_config");
  memory_ = model.load_weights([&](nn::Weights& weights) {
    decoder_ = read_llama(weights, text, prefix, shares_head ? prefix + "embed_tokens" : "lm_head");
    if (sees) eyes_.emplace(weights, model, decoder_.token_embeddings.columns);
  });
  text.require(decoder_.token_embeddings.rows >= tokenizer_.size(), "vocab_size");
  context_ = std::min(text.size("max_position_embeddings", 2048), most_context_tokens);
  abilities_.weighs_choices = has_letter_tokens(tokenizer_);
  abilities_.is_small = count_parameters(decoder_, shares_head) < most_small_parameters;
  if (!sees) abilities_.max_images = 0;
}

std::optional<ImageFit> LocalChat::image_fit() const {
  if (!eyes_) return std::nullopt;
  return ImageFit{eyes_->image_side(), eyes_->image_side(), 0, ImageFit::Filter::lanczos};
}

EncodedImage LocalChat::encode(const Image& image) {
  if (!eyes_) fail(ErrorCode::usage, "{} reads only text, and cannot see frames", model_.checkpoint.name());
  return std::make_shared<const std::string>(
      nn::pack_rows(eyes_->encode(model_.runtime.pool, image), model_.runtime.precision));
}

nn::Prompt LocalChat::prompt_for(const ChatRequest& request) const {
  return format_.lay_out(request, tokenizer_, eyes_ ? eyes_->tokens() : 0);
}

nn::Generation LocalChat::generation_for(ChatJob job) const {
  ChatRequest& request = job.request;
  if (!abilities_.weighs_choices) {
    request.choices.clear();
    request.reply_prefix.clear();
  }
  if (request.reply_prefix.empty() && !format_.spaces_reply()) {
    for (std::string& choice : request.choices) choice.erase(0, choice.find_first_not_of(' '));
    request.forced_reply.erase(0, request.forced_reply.find_first_not_of(' '));
  }
  if (!request.choices.empty()) request.max_tokens = 1;

  nn::Prompt prompt = prompt_for(request);
  if (request.max_tokens > context_ - prompt.size()) {
    fail(ErrorCode::limit, "a prompt of {} tokens and a reply of up to {} do not fit the {} tokens of {}",
         prompt.size(), request.max_tokens, context_, model_.checkpoint.name());
  }
  const std::size_t row_bytes = nn::packed_row_bytes(decoder_.token_embeddings.columns, model_.runtime.precision);
  for (const nn::Prompt::Insert& image : prompt.inserts) {
    if (!image.rows || image.rows->size() != image.count * row_bytes) {
      fail(ErrorCode::bad_input, "a picture in the prompt was not encoded by {}", model_.checkpoint.name());
    }
  }
  return write_reply(std::move(job), std::move(prompt), tokenizer_, end_tokens_);
}

void LocalChat::run(const std::function<std::optional<ChatJob>()>& next) {
  generator_.run(
      [&]() -> std::optional<nn::Generation> {
        std::optional<ChatJob> job = next();
        if (!job) return std::nullopt;
        return generation_for(*std::move(job));
      },
      model_.runtime.check_cancelled);
}

}  // namespace vidask::models
