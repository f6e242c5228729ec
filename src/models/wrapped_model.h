#pragma once

#include "models/chat_model.h"

namespace vidask::models {

// Another model in all but how it runs. That one must outlive this.
class WrappedModel : public ChatModel {
 public:
  explicit WrappedModel(ChatModel& inner) : inner_(inner) {}

  std::string identity() const override { return inner_.identity(); }
  std::optional<ImageFit> image_fit() const override { return inner_.image_fit(); }
  Abilities abilities() const override { return inner_.abilities(); }
  std::vector<std::string> adjustments() const override { return inner_.adjustments(); }
  int context_tokens() const override { return inner_.context_tokens(); }
  int count_tokens(const ChatRequest& request) const override { return inner_.count_tokens(request); }
  EncodedImage encode(const Image& image) override { return inner_.encode(image); }

 protected:
  ChatModel& inner() const { return inner_; }

 private:
  ChatModel& inner_;
};

}  // namespace vidask::models
