#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/chat_model.h"
#include "models/local/local_model.h"
#include "nn/prompt.h"
#include "nn/tokenizer/tokenizer.h"

namespace vidask::models {

// How a model's conversations are laid out. A chat template cannot be run to do this, since it gives one string, in
// which a user's text and the markers look the same. It is read only to tell which known layout it writes.
struct ChatFormat {
  enum class Style { smolvlm, chatml, llama3 };

  Style style = Style::smolvlm;
  std::optional<int> first_token;
  std::optional<std::string> default_system;  // For a conversation with no system message.
  std::string system_preamble;                // Opens the first system message.
  bool skips_thinking = false;                // The reply starts after an empty thought.

  std::string_view end_marker() const;
  // Whether a reply's first word has a space before it.
  bool spaces_reply() const { return style == Style::smolvlm; }
  // Each picture takes `image_tokens` positions.
  nn::Prompt lay_out(const ChatRequest& request, const nn::Tokenizer& tokenizer, int image_tokens) const;
};

// Of a model that reads only text. Throws ErrorCode::unsupported for a template that is not known.
ChatFormat recognise_chat_format(const LocalModel& model);

}  // namespace vidask::models
