#include "server/engine_thread.h"

#include "server/http/route.h"

namespace vidask::server {

EngineThread::EngineThread(const EngineOptions& options)
    : engine_(options), thread_([this](const std::stop_token& stop) { take_turns(stop); }) {}

void EngineThread::run(const Work& work, const std::function<bool()>& is_abandoned, Observer observer) {
  std::atomic<bool> cancelled = false;
  observer.cancelled = &cancelled;
  const auto task = std::make_shared<Task>([&] { work(engine_, observer); });
  std::future<void> done = task->get_future();

  std::unique_lock lock(mutex_);
  if (waiting_.size() >= max_waiting) throw Refusal(429, "busy", "too many requests are waiting; try again soon");
  const bool must_wait = is_busy_ || !waiting_.empty();
  lock.unlock();
  if (must_wait) observer.report({"Waiting for other requests"});
  lock.lock();
  waiting_.push_back(task);
  lock.unlock();
  has_work_.notify_one();

  while (done.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
    if (!is_abandoned()) continue;
    cancelled = true;
    const std::scoped_lock held(mutex_);
    if (std::erase(waiting_, task) > 0) observer.throw_if_cancelled();
  }
  done.get();
}

void EngineThread::take_turns(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_work_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
    const std::shared_ptr<Task> task = std::move(waiting_.front());
    waiting_.pop_front();
    is_busy_ = true;
    lock.unlock();
    (*task)();
    lock.lock();
    is_busy_ = false;
  }
}

}  // namespace vidask::server
