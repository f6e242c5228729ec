#pragma once

#include <string>

#include "models/local/config.h"
#include "nn/generator.h"

namespace vidask::models {

// Llama, or Qwen2 or Qwen3, which add biases or norms to its attention.
// `prefix` comes before "layers.0" and the like; `head` names the layer that gives the logits.
nn::Decoder read_llama(nn::Weights& weights, const Config& config, const std::string& prefix, const std::string& head);

}  // namespace vidask::models
