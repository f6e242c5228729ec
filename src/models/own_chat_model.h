#pragma once

#include <memory>
#include <string_view>

#include "models/chat_model.h"

namespace vidask {
struct OwnModel;
}

namespace vidask::models {

inline constexpr std::string_view own_model_prefix = "own:";

inline bool is_own_model(std::string_view name) { return name.starts_with(own_model_prefix); }

// Throws ErrorCode::usage for a member that is out of range.
std::shared_ptr<ChatModel> open_own_model(OwnModel model);

}  // namespace vidask::models
