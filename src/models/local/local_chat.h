#pragma once

#include <optional>

#include "models/chat_model.h"
#include "models/local/chat_format.h"
#include "models/local/local_model.h"
#include "models/local/siglip.h"
#include "nn/generator.h"
#include "nn/tokenizer/tokenizer.h"

namespace vidask::models {

// A language model of the Llama or Qwen families, or SmolVLM, which is such a model with eyes.
class LocalChat final : public ChatModel {
 public:
  explicit LocalChat(const LocalModel& model);

  std::string identity() const override { return model_.identity(); }
  std::optional<ImageFit> image_fit() const override;
  Abilities abilities() const override { return abilities_; }
  int context_tokens() const override { return context_; }
  int count_tokens(const ChatRequest& request) const override { return prompt_for(request).size(); }
  EncodedImage encode(const Image& image) override;
  void run(const std::function<std::optional<ChatJob>()>& next) override;

  // For comparing token ids and logits with a reference.
  nn::Prompt prompt_for(const ChatRequest& request) const;
  nn::Generator& generator() { return generator_; }

 private:
  nn::Generation generation_for(ChatJob job) const;

  LocalModel model_;
  ChatFormat format_;
  nn::Tokenizer tokenizer_;
  std::vector<int> end_tokens_;
  int context_ = 0;
  Abilities abilities_;
  nn::WeightMemory memory_;
  std::optional<Siglip> eyes_;
  nn::Decoder decoder_;
  nn::Generator generator_;
};

}  // namespace vidask::models
