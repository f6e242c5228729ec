#pragma once

#include <string>

#include "models/local/config.h"
#include "nn/generator.h"

namespace vidask::models {

// `prefix` comes before "layers.0" and the like; `head` names the layer that gives the logits.
nn::Decoder read_llama(nn::Weights& weights, const Config& config, const std::string& prefix, const std::string& head);

}  // namespace vidask::models
