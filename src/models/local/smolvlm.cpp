#include "models/local/smolvlm.h"

#include "base/error.h"
#include "models/local/llama.h"
#include "models/local/reply_writer.h"

namespace vidask::models {
namespace {

// From about this many rows on, a step is bound by arithmetic and not by reading the weights.
constexpr int batch_size = 48;

const char* speaker(Message::Role role) {
  return role == Message::Role::user ? "User:" : role == Message::Role::system ? "System:" : "Assistant:";
}

}  // namespace

SmolVlm::SmolVlm(const LocalModel& model)
    : model_(model),
      tokenizer_(model.checkpoint.file("tokenizer.json")),
      end_token_(tokenizer_.id_of("<end_of_utterance>")),
      context_(model.config.section("text_config").size("max_position_embeddings", 2048)),
      generator_(decoder_, model.runtime.pool, batch_size) {
  const Config text = model.config.section("text_config");
  const std::string prefix = "model.text_model.";
  const std::string head = model.config.flag("tie_word_embeddings", false) ? prefix + "embed_tokens" : "lm_head";
  memory_ = model.load_weights([&](nn::Weights& weights) {
    decoder_ = read_llama(weights, text, prefix, head);
    eyes_ = {weights, model, decoder_.token_embeddings.columns};
  });
  text.require(decoder_.token_embeddings.rows >= tokenizer_.size(), "vocab_size");
}

std::optional<ImageFit> SmolVlm::image_fit() const {
  return ImageFit{eyes_.image_side(), eyes_.image_side(), 0, ImageFit::Filter::lanczos};
}

EncodedImage SmolVlm::encode(const Image& image) {
  return std::make_shared<const std::string>(
      nn::pack_rows(eyes_.encode(model_.runtime.pool, image), model_.runtime.precision));
}

nn::Prompt SmolVlm::prompt_for(const ChatRequest& request) const {
  nn::Prompt prompt;
  // Text is tokenised in whole runs between markers, as it was in training.
  std::string text;
  const auto flush = [&] {
    const std::vector<int> tokens = tokenizer_.encode(std::exchange(text, {}));
    prompt.tokens.insert(prompt.tokens.end(), tokens.begin(), tokens.end());
  };
  const auto mark = [&](std::string_view marker, int count = 1) {
    flush();
    prompt.tokens.insert(prompt.tokens.end(), count, tokenizer_.id_of(marker));
  };

  mark("<|im_start|>");
  for (const Message& message : request.messages) {
    text += speaker(message.role);
    if (message.parts.empty() || std::holds_alternative<std::string>(message.parts.front())) text += ' ';
    for (const PromptPart& part : message.parts) {
      if (const auto* words = std::get_if<std::string>(&part)) {
        text += *words;
        continue;
      }
      mark("<fake_token_around_image>");
      // The first SmolVLM has no token for this, and spells it out.
      if (constexpr std::string_view whole_image = "<global-img>"; tokenizer_.find(whole_image)) {
        mark(whole_image);
      } else {
        text += whole_image;
      }
      mark("<image>", eyes_.tokens());
      prompt.inserts.push_back({prompt.size() - eyes_.tokens(), eyes_.tokens(), std::get<EncodedImage>(part)});
      mark("<fake_token_around_image>");
    }
    mark("<end_of_utterance>");
    text += '\n';
  }
  text += speaker(Message::Role::assistant);
  if (!request.reply_prefix.empty() && !request.reply_prefix.starts_with(' ')) text += ' ';
  text += request.reply_prefix;
  flush();
  return prompt;
}

void SmolVlm::check(const ChatRequest& request, const nn::Prompt& prompt) const {
  const int reply_tokens = request.choices.empty() ? request.max_tokens : 1;
  if (reply_tokens > context_ - prompt.size()) {
    fail(ErrorCode::limit, "a prompt of {} tokens and a reply of up to {} do not fit the {} tokens of {}",
         prompt.size(), reply_tokens, context_, model_.checkpoint.name());
  }
  const std::size_t row_bytes = nn::packed_row_bytes(decoder_.token_embeddings.columns, model_.runtime.precision);
  for (const nn::Prompt::Insert& image : prompt.inserts) {
    if (!image.rows || image.rows->size() != image.count * row_bytes) {
      fail(ErrorCode::bad_input, "a picture in the prompt was not encoded by {}", model_.checkpoint.name());
    }
  }
}

void SmolVlm::run(const std::function<std::optional<ChatJob>()>& next) {
  generator_.run(
      [&]() -> std::optional<nn::Generation> {
        std::optional<ChatJob> job = next();
        if (!job) return std::nullopt;
        nn::Prompt prompt = prompt_for(job->request);
        check(job->request, prompt);
        return write_reply(*std::move(job), std::move(prompt), tokenizer_, end_token_);
      },
      model_.runtime.check_cancelled);
}

}  // namespace vidask::models
