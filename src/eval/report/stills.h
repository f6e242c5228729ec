#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "vidask/observer.h"

namespace vidask::eval {

// The small pictures of a page, each held once.
class Stills {
 public:
  // The number of the frame that is on screen at `time`.
  int want(const std::string& video, double time);
  bool has(const std::string& video, double time) const;
  int size() const { return size_; }

  // Data URLs by number. That of a frame which cannot be read is empty.
  std::vector<std::string> read(ThreadPool& pool, const Observer& observer) const;

 private:
  std::map<std::string, std::map<double, int>> numbers_;
  int size_ = 0;
};

}  // namespace vidask::eval
