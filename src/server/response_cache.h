#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "server/http/route.h"

namespace vidask::server {

// Responses that are costly to make. Past its size, it drops those that have gone longest without use. Thread-safe.
class ResponseCache {
 public:
  explicit ResponseCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  std::optional<Response> find(const std::string& key);
  // Gives `response` back.
  Response add(const std::string& key, Response response);

 private:
  struct Entry {
    std::string key;
    Response response;

    std::size_t size() const { return sizeof(Entry) + 2 * key.size() + response.body.size(); }
  };

  std::size_t max_bytes_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The latest used first.
  std::unordered_map<std::string, std::list<Entry>::iterator> by_key_;
  std::size_t bytes_ = 0;
};

}  // namespace vidask::server
