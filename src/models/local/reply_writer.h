#pragma once

#include "models/chat_model.h"
#include "nn/generator.h"
#include "nn/tokenizer/tokenizer.h"

namespace vidask::models {

// The generation that carries out `job`, whose messages have become `prompt`. It refers to the last two arguments.
nn::Generation write_reply(ChatJob job, nn::Prompt prompt, const nn::Tokenizer& tokenizer,
                           std::span<const int> end_tokens);

}  // namespace vidask::models
