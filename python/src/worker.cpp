#include "worker.h"

#include <sys/eventfd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "vidask/export.h"

namespace vidask::python {

Worker::Worker(const EngineOptions& options) : engine_(options), bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (bell_ < 0) throw Error(ErrorCode::io, "cannot start the engine: " + std::generic_category().message(errno));
  thread_ = std::thread([this] { work(); });
}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  cancel();
  thread_.join();
  close(bell_);
}

std::string Worker::add_model(const std::string& label, OwnModel model) {
  model.answer = [this, label](std::span<const OwnModel::Request> batch) {
    return ask({label, {batch.begin(), batch.end()}});
  };
  return engine_.add_model(label, model);
}

void Worker::start(Job job) {
  const std::scoped_lock lock(mutex_);
  if (job_) throw Error(ErrorCode::internal, "a job was started during another");
  events_.clear();
  replies_.reset();
  cancelled_ = false;
  job_ = std::move(job);
  changed_.notify_all();
}

bool Worker::is_busy() {
  const std::scoped_lock lock(mutex_);
  return job_.has_value();
}

std::optional<Event> Worker::take() {
  const std::scoped_lock lock(mutex_);
  if (events_.empty()) {
    eventfd_t rings = 0;
    eventfd_read(bell_, &rings);
    return std::nullopt;
  }
  Event event = std::move(events_.front());
  events_.pop_front();
  return event;
}

void Worker::reply(std::vector<OwnModel::Reply> replies) {
  const std::scoped_lock lock(mutex_);
  replies_ = std::move(replies);
  changed_.notify_all();
}

void Worker::cancel() {
  const std::scoped_lock lock(mutex_);
  cancelled_ = true;
  changed_.notify_all();
}

void Worker::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return job_ || is_closing_; });
    if (is_closing_) return;
    lock.unlock();
    Event last = carry_out(*job_);
    lock.lock();
    job_.reset();
    events_.push_back(std::move(last));
    ring();
  }
}

Event Worker::carry_out(const Job& job) try {
  const auto poster = [this](const char* kind) {
    return [this, kind](std::string_view text) { post(Words{kind, std::string(text)}); };
  };
  const Observer observer{[this](const Progress& progress) { post(progress); }, poster("warning"), &cancelled_};
  return job.run({engine_, observer, poster("text")});
} catch (const std::exception& failure) {
  return as_error(failure);
}

void Worker::post(Event event) {
  const std::scoped_lock lock(mutex_);
  // A slow reader gets only the latest progress.
  if (std::holds_alternative<Progress>(event) && !events_.empty() && std::holds_alternative<Progress>(events_.back())) {
    events_.pop_back();
  }
  events_.push_back(std::move(event));
  ring();
}

void Worker::ring() const { eventfd_write(bell_, 1); }

std::vector<OwnModel::Reply> Worker::ask(Requests requests) {
  post(std::move(requests));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return replies_ || cancelled_; });
  if (!replies_) throw Error(ErrorCode::cancelled, "cancelled");
  return *std::exchange(replies_, std::nullopt);
}

}  // namespace vidask::python
