#pragma once

#include "models/chat_model.h"
#include "models/local/local_model.h"
#include "models/local/siglip.h"
#include "nn/generator.h"
#include "nn/tokenizer/tokenizer.h"

namespace vidask::models {

class SmolVlm final : public ChatModel {
 public:
  explicit SmolVlm(const LocalModel& model);

  std::string identity() const override { return model_.identity(); }
  std::optional<ImageFit> image_fit() const override;
  int context_tokens() const override { return context_; }
  int count_tokens(const ChatRequest& request) const override { return prompt_for(request).size(); }
  EncodedImage encode(const Image& image) override;
  void run(const std::function<std::optional<ChatJob>()>& next) override;

  // For comparing token ids and logits with a reference.
  nn::Prompt prompt_for(const ChatRequest& request) const;
  nn::Generator& generator() { return generator_; }

 private:
  void check(const ChatRequest& request, const nn::Prompt& prompt) const;

  LocalModel model_;
  nn::Tokenizer tokenizer_;
  int end_token_;
  int context_;
  nn::WeightMemory memory_;
  Siglip eyes_;
  nn::Decoder decoder_;
  nn::Generator generator_;
};

}  // namespace vidask::models
