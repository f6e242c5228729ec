#include "answer/exchange.h"

namespace vidask::answer {

void Exchange::Round::await_suspend(std::coroutine_handle<> task) {
  unanswered = requests.size();
  replies.resize(unanswered);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const auto on_reply = [this, task, i](models::Reply reply) {
      replies[i] = std::move(reply);
      if (--unanswered > 0) return;
      Exchange& owner = exchange;  // The task ends this round's life.
      task.resume();
      owner.retire_finished();
    };
    exchange.waiting_.push_back({std::move(requests[i]), on_reply, on_text});
  }
}

void Exchange::run(const std::function<std::optional<Task<>>()>& next) {
  bool has_more = true;
  model_.run([&]() -> std::optional<models::ChatJob> {
    while (waiting_.empty() && has_more) {
      std::optional<Task<>> task = next();
      has_more = task.has_value();
      if (task) started_.emplace_back(*std::move(task)).start();
      retire_finished();
    }
    if (waiting_.empty()) return std::nullopt;
    models::ChatJob job = std::move(waiting_.front());
    waiting_.pop_front();
    return job;
  });
}

void Exchange::retire_finished() {
  started_.remove_if([](Task<>& task) {
    if (task.await_ready()) task.await_resume();
    return task.await_ready();
  });
}

}  // namespace vidask::answer
