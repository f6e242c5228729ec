#pragma once

#include <climits>
#include <optional>
#include <string>

namespace vidask::models::remote {

// What is known of a remote model: its provider's defaults, then what its server tells, then the user's settings.
struct Facts {
  int context_tokens = 0;
  int max_reply_tokens = INT_MAX;
  int max_images = 0;
  int image_tokens = 0;  // 0 when they go by the picture's area.
  bool sees = true;
  bool takes_video = false;
  bool is_small = false;
  std::string server;  // The program behind a shared protocol, where that matters.
  std::string served;  // The model that answers, from a server that takes any name.
};

// What a server told is kept in the cache folder, for a dry run and for finding stored work while the server is down.
std::optional<Facts> recall_facts(const std::string& key);
void keep_facts(const std::string& key, const Facts& facts);

}  // namespace vidask::models::remote
