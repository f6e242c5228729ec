#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "models/remote/service.h"

namespace vidask::models::remote {

// The threads that take one run's jobs to a service, each over a connection of its own. They mostly wait, so they are
// not the pool's. One thread owns the object; its end breaks off what is in flight.
class Couriers {
 public:
  explicit Couriers(Service& service) : service_(service) {}
  Couriers(const Couriers&) = delete;
  Couriers& operator=(const Couriers&) = delete;
  ~Couriers();

  void add(ChatJob job);
  // The jobs that wait, are in flight, or have a reply that is not collected.
  int held() const;

  struct News {
    std::vector<std::pair<ChatJob, Reply>> replies;
    std::vector<std::string> warnings;
  };
  // Waits up to `patience` for a reply.
  News collect(std::chrono::milliseconds patience);

  // No attempt starts after this, but those in flight may finish. Only the first cause is kept.
  void fail(std::exception_ptr cause);
  bool has_failed() const { return stopped_; }
  void throw_if_failed() const;

 private:
  void work();
  std::optional<ChatJob> next_job();

  Service& service_;
  mutable std::mutex mutex_;
  std::condition_variable has_job_;
  std::condition_variable has_news_;
  std::deque<ChatJob> waiting_;
  int in_flight_ = 0;
  News news_;
  std::exception_ptr failure_;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> aborted_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace vidask::models::remote
