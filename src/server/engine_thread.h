#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "vidask/engine.h"

namespace vidask::server {

// An engine that many threads share by turns. It keeps to one thread, since its kernels and buffers are per thread.
class EngineThread {
 public:
  using Work = std::function<void(Engine&, const Observer&)>;
  static constexpr std::size_t max_waiting = 64;

  explicit EngineThread(const EngineOptions& options);

  // Returns when the work is done, or throws what it threw. It is cancelled once `is_abandoned`. With max_waiting
  // ahead of it, it is refused.
  void run(const Work& work, const std::function<bool()>& is_abandoned, Observer observer = {});

 private:
  using Task = std::packaged_task<void()>;

  void take_turns(const std::stop_token& stop);

  Engine engine_;
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<std::shared_ptr<Task>> waiting_;
  bool is_busy_ = false;
  std::jthread thread_;
};

}  // namespace vidask::server
