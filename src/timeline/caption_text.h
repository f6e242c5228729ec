#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/chat_model.h"
#include "vidask/settings.h"

namespace vidask::timeline {

inline constexpr int caption_attempts = 3;

// Of one sample, the first attempt, 0, takes the likeliest words. All else is sampled, each with a seed of its own.
models::ChatRequest caption_request(const CaptionSettings& settings, const std::vector<models::EncodedImage>& images,
                                    int attempt, int sample = 0);

// All that decides a caption besides the model and the frames.
std::string caption_recipe(const CaptionSettings& settings);

// One line, which ends at a sensible place if the reply was cut off. Nothing for a loop, a refusal or a reply
// without words.
std::optional<std::string> caption_from(const models::Reply& reply);

}  // namespace vidask::timeline
