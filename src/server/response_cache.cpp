#include "server/response_cache.h"

namespace vidask::server {

std::optional<Response> ResponseCache::find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return std::nullopt;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->response;
}

Response ResponseCache::add(const std::string& key, Response response) {
  const std::scoped_lock lock(mutex_);
  if (by_key_.contains(key)) return response;
  bytes_ += entries_.emplace_front(key, response).size();
  by_key_[key] = entries_.begin();
  while (bytes_ > max_bytes_) {
    bytes_ -= entries_.back().size();
    by_key_.erase(entries_.back().key);
    entries_.pop_back();
  }
  return response;
}

}  // namespace vidask::server
