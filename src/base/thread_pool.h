#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace vidask {

// The threads that do all parallel work. Thread-safe: loops from several threads take turns.
class ThreadPool {
 public:
  // `threads` counts the caller of for_each, which works too.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int size() const { return static_cast<int>(workers_.size()) + 1; }
  // The threads that a loop started here and now could use: 1 inside another loop.
  int available() const;

  // Calls task(i) for each i below `count`, and rethrows the first exception. A loop inside a task runs in place.
  template <class Task>
  void for_each(std::size_t count, const Task& task) {
    run(count, &task, [](const void* erased, std::size_t i) { (*static_cast<const Task*>(erased))(i); });
  }

  // While it lives, `cores` of the pool's workers rest, so that a thread outside the pool (a video decoder) can run
  // without making the others wait for a worker that the system has put aside.
  class Loan {
   public:
    Loan(ThreadPool& pool, int cores) : pool_(pool), cores_(cores) { pool_.lent_ += cores_; }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      pool_.lent_ -= cores_;
      pool_.wake_workers();
    }

   private:
    ThreadPool& pool_;
    int cores_;
  };

 private:
  using Call = void (*)(const void*, std::size_t);

  void run(std::size_t count, const void* task, Call call);
  bool run_one();
  void work(int worker);
  void wake_workers();

  std::mutex turn_;
  const void* task_ = nullptr;
  Call call_ = nullptr;
  std::int64_t count_ = 0;
  std::exception_ptr failure_;
  std::atomic_flag failed_;

  alignas(64) std::atomic<std::int64_t> unclaimed_{0};
  alignas(64) std::atomic<std::int64_t> unfinished_{0};
  alignas(64) std::atomic<int> wake_count_{0};
  std::atomic<int> lent_{0};
  std::atomic<bool> stopping_{false};
  std::vector<std::thread> workers_;
};

}  // namespace vidask
