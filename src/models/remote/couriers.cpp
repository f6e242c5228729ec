#include "models/remote/couriers.h"

#include "models/remote/errand.h"

namespace vidask::models::remote {

Couriers::~Couriers() {
  aborted_ = true;
  fail(nullptr);
  for (std::thread& thread : threads_) thread.join();
}

void Couriers::add(ChatJob job) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  waiting_.push_back(std::move(job));
  const std::ptrdiff_t wanted =
      std::min<std::ptrdiff_t>(in_flight_ + std::ssize(waiting_), service_.target().settings.concurrency);
  if (std::ssize(threads_) < wanted) threads_.emplace_back([this] { work(); });
  has_job_.notify_one();
}

int Couriers::held() const {
  const std::scoped_lock lock(mutex_);
  return in_flight_ + static_cast<int>(waiting_.size() + news_.replies.size());
}

Couriers::News Couriers::collect(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (news_.replies.empty() && patience.count() > 0) has_news_.wait_for(lock, patience);
  return std::exchange(news_, {});
}

void Couriers::fail(std::exception_ptr cause) {
  const std::scoped_lock lock(mutex_);
  if (!stopped_) failure_ = std::move(cause);
  stopped_ = true;
  waiting_.clear();
  has_job_.notify_all();
}

void Couriers::throw_if_failed() const {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

std::optional<ChatJob> Couriers::next_job() {
  std::unique_lock lock(mutex_);
  has_job_.wait(lock, [&] { return stopped_ || !waiting_.empty(); });
  if (stopped_) return std::nullopt;
  ChatJob job = std::move(waiting_.front());
  waiting_.pop_front();
  ++in_flight_;
  return job;
}

void Couriers::work() {
  Link link = service_.link({.cancelled = &aborted_});
  const auto warn = [this](std::string_view warning) {
    const std::scoped_lock lock(mutex_);
    news_.warnings.emplace_back(warning);
  };
  while (std::optional<ChatJob> job = next_job()) {
    std::optional<Reply> reply;
    try {
      reply = run_errand(service_, link, *job, {.on_warning = warn, .cancelled = &stopped_});
    } catch (...) {
      fail(std::current_exception());
    }
    const std::scoped_lock lock(mutex_);
    --in_flight_;
    if (reply) news_.replies.emplace_back(std::move(*job), std::move(*reply));
    has_news_.notify_one();
  }
}

}  // namespace vidask::models::remote
