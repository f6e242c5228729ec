#include "models/chat_model.h"

#include <utility>

namespace vidask::models {

std::vector<Reply> ChatModel::reply_to_all(std::vector<ChatRequest> requests) {
  std::vector<Reply> replies(requests.size());
  std::size_t sent = 0;
  run([&]() -> std::optional<ChatJob> {
    if (sent == requests.size()) return std::nullopt;
    const std::size_t index = sent++;
    return ChatJob{std::move(requests[index]), [&, index](Reply reply) { replies[index] = std::move(reply); }};
  });
  return replies;
}

Reply ChatModel::reply_to(ChatRequest request) { return reply_to_all({std::move(request)}).front(); }

}  // namespace vidask::models
