#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>

namespace vidask {

// Passes an answer's words on as they come, without the spaces around the whole. Any thread may write.
class WordStream {
 public:
  explicit WordStream(std::function<void(std::string_view)> show) : show_(std::move(show)) {}

  void write(std::string_view piece);
  // Shows what is still to be seen of `text`, which may differ from what the model wrote.
  void finish(const std::string& text);

 private:
  std::function<void(std::string_view)> show_;
  std::mutex mutex_;
  std::string shown_;
  std::string held_;
};

}  // namespace vidask
