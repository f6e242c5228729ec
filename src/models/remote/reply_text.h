#pragma once

#include <span>
#include <string>
#include <string_view>

#include "models/chat_model.h"

// What can be told from text alone, without the model's tokenizer.
namespace vidask::models::remote {

// Errs a little high for common tokenizers.
int likely_tokens(std::string_view text);
int likely_tokens(std::span<const Message> messages, int image_tokens);
// Next to no tokenizer gives fewer.
int fewest_tokens(std::string_view text);

// With a replacement character for each byte that is not part of a whole one.
std::string valid_utf8(const std::string& text);

bool ends_in_loop(std::string_view text);

// What follows a block of reasoning in think tags, with no space in front. Empty within a block that is not closed.
std::string_view after_reasoning(std::string_view text);

}  // namespace vidask::models::remote
