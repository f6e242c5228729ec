#pragma once

#include <deque>
#include <functional>
#include <list>
#include <vector>

#include "answer/task.h"
#include "models/chat_model.h"

namespace vidask::answer {

using TextSink = std::function<void(std::string_view)>;

// Runs many tasks against one model, so that a server is kept busy and a local model's batch is kept full.
class Exchange {
 public:
  // Awaiting it gives the replies, in the order of the requests.
  struct Round {
    Exchange& exchange;
    std::vector<models::ChatRequest> requests;
    TextSink on_text;
    std::vector<models::Reply> replies;
    std::size_t unanswered = 0;

    bool await_ready() const { return requests.empty(); }
    void await_suspend(std::coroutine_handle<> task);
    std::vector<models::Reply> await_resume() { return std::move(replies); }
  };

  explicit Exchange(models::ChatModel& model) : model_(model) {}

  Round ask(std::vector<models::ChatRequest> requests, TextSink on_text = {}) {
    return {*this, std::move(requests), std::move(on_text)};
  }

  // Starts a task from `next` whenever the model has room and no started task has a request for it. An exception that
  // leaves a task ends the run.
  void run(const std::function<std::optional<Task<>>()>& next);

 private:
  void retire_finished();

  models::ChatModel& model_;
  std::list<Task<>> started_;
  std::deque<models::ChatJob> waiting_;
};

}  // namespace vidask::answer
