#pragma once

#include "models/chat_model.h"
#include "nn/generator.h"
#include "nn/tokenizer/tokenizer.h"

namespace vidask::models {

// The generation that carries out `job`, whose messages have become `prompt`.
nn::Generation write_reply(ChatJob job, nn::Prompt prompt, const nn::Tokenizer& tokenizer, int end_token);

}  // namespace vidask::models
