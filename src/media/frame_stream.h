#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <thread>
#include <utility>

#include "base/bounded_queue.h"
#include "base/thread_pool.h"
#include "media/video_reader.h"

namespace vidask::media {

// Decodes ahead of its consumer, on cores borrowed from the pool for as long as there is room in the queue.
// With a pool of one thread nothing runs ahead: next() does the work.
template <class Item>
class FrameStream {
 public:
  // Runs on the decoding thread, once for each sample in order: the place for conversion and thumbnails.
  // Returning nothing drops the sample.
  using Prepare = std::function<std::optional<Item>(const Sample&)>;

  // `capacity` items may wait. Keep it to a few if they hold a Frame; if they are small, make it about two of the
  // consumer's batches, so that decoding goes on during a batch.
  FrameStream(const fs::path& path, FrameSelection selection, ThreadPool& pool, Prepare prepare,
              const Observer& observer = {}, std::size_t capacity = 4)
      : reader_(path, std::move(selection), pool.size(), observer),
        prepare_(std::move(prepare)),
        capacity_(capacity),
        queue_(capacity) {
    if (pool.size() > 1) thread_ = std::jthread([this, &pool](const std::stop_token& stop) { run(pool, stop); });
  }
  FrameStream(const FrameStream&) = delete;
  FrameStream& operator=(const FrameStream&) = delete;
  ~FrameStream() { queue_.close(); }

  // Nothing after the last item. What the reader or `prepare` threw is thrown here, after the items before it.
  std::optional<Item> next() {
    if (!thread_.joinable()) return produce({});
    std::optional<Item> item = queue_.pop();
    if (item) --waiting_;
    return item;
  }

  // Only inside `prepare`, or once next() has returned nothing.
  const Coverage& coverage() const { return reader_.coverage(); }

 private:
  std::optional<Item> produce(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const std::optional<Sample> sample = reader_.next();
      if (!sample) break;
      if (std::optional<Item> item = prepare_(*sample)) return item;
    }
    return std::nullopt;
  }

  void run(ThreadPool& pool, const std::stop_token& stop) {
    try {
      std::optional<ThreadPool::Loan> loan;
      while (true) {
        if (!loan) loan.emplace(pool, pool.size() - 1);
        std::optional<Item> item = produce(stop);
        if (!item) break;
        if (++waiting_ > capacity_) loan.reset();
        if (!queue_.push(std::move(*item))) break;
      }
      queue_.close();
    } catch (...) {
      queue_.close(std::current_exception());
    }
  }

  VideoReader reader_;
  Prepare prepare_;
  std::size_t capacity_;
  std::atomic<std::size_t> waiting_{0};
  BoundedQueue<Item> queue_;
  std::jthread thread_;
};

}  // namespace vidask::media
