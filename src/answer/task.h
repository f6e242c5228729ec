#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>
#include <variant>

namespace vidask::answer {

// A coroutine that starts when it is awaited. It lets a strategy of several rounds read as plain steps, while the
// requests of many questions are in flight. What it takes by reference must outlive it.
template <class Value = std::monostate>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct Finish : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle done) const noexcept { return done.promise().awaiting; }
  };

  struct promise_type {
    std::optional<Value> value;
    std::exception_ptr failure;
    std::coroutine_handle<> awaiting = std::noop_coroutine();

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Finish final_suspend() noexcept { return {}; }
    void return_value(Value result) { value = std::move(result); }
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return handle_.done(); }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiting) {
    handle_.promise().awaiting = awaiting;
    return handle_;
  }
  Value await_resume() {
    promise_type& promise = handle_.promise();
    if (!promise.value) std::rethrow_exception(promise.failure);
    return std::move(*promise.value);
  }

  // For a task that no other awaits.
  void start() { handle_.resume(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace vidask::answer
