#include "base/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.h"

namespace vidask {
namespace {

thread_local bool inside_loop = false;

// A model starts thousands of short loops a second, and waking a sleeping thread takes longer than many of them.
template <class Condition>
bool spin_until(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
  do {
    for (int i = 0; i < 256; ++i) {
      if (condition()) return true;
    }
    std::this_thread::yield();
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
  try {
    for (int worker = 0; worker < threads - 1; ++worker) workers_.emplace_back([this, worker] { work(worker); });
  } catch (const std::exception&) {
    // No destructor will run, and a thread that is dropped without a join aborts the process.
    stopping_ = true;
    wake_workers();
    for (std::thread& worker : workers_) worker.join();
    fail(ErrorCode::limit, "the system allows only {} of {} threads; give a smaller --threads", size(), threads);
  }
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  wake_workers();
  for (std::thread& worker : workers_) worker.join();
}

int ThreadPool::available() const { return inside_loop ? 1 : std::max(1, size() - lent_); }

void ThreadPool::wake_workers() {
  ++wake_count_;
  wake_count_.notify_all();
}

void ThreadPool::run(std::size_t count, const void* task, Call call) {
  if (inside_loop || count <= 1 || workers_.empty()) {
    for (std::size_t i = 0; i < count; ++i) call(task, i);
    return;
  }
  const std::lock_guard turn(turn_);
  task_ = task;
  call_ = call;
  count_ = static_cast<std::int64_t>(count);
  unfinished_ = count_;
  unclaimed_ = count_;
  wake_workers();

  inside_loop = true;
  while (run_one()) {
  }
  inside_loop = false;
  if (!spin_until([&] { return unfinished_ == 0; })) {
    for (std::int64_t left = unfinished_; left != 0; left = unfinished_) unfinished_.wait(left);
  }
  failed_.clear();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

// The loop's fields are read only after a claim succeeds, and the loop cannot end before that claim is finished.
bool ThreadPool::run_one() {
  const std::int64_t claim = unclaimed_.fetch_sub(1);
  if (claim <= 0) return false;
  try {
    if (!failed_.test()) call_(task_, count_ - claim);
  } catch (...) {
    if (!failed_.test_and_set()) failure_ = std::current_exception();
  }
  if (--unfinished_ == 0) unfinished_.notify_one();
  return true;
}

void ThreadPool::work(int worker) {
  inside_loop = true;
  const auto resting = [&] { return worker < lent_; };
  for (int seen = wake_count_; !stopping_; seen = wake_count_) {
    while (!resting() && run_one()) {
    }
    if (resting() || !spin_until([&] { return wake_count_ != seen; })) wake_count_.wait(seen);
  }
}

}  // namespace vidask
