#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "server/http/route.h"
#include "vidask/engine.h"

namespace vidask::server {

// Long work, done in order on an engine of its own that gives way to requests. Each job has a folder, so one that is
// unfinished starts again with the server. Thread-safe.
class Jobs {
 public:
  struct Run {
    Engine& engine;
    const Observer& observer;
    const Json& request;
    fs::path folder;  // For its results.
    // Tells how many of its parts are done, and what the next is about.
    std::function<void(int done, int total, const std::string& subject)> step;
  };
  // It must be safe to run again from the start. What it returns is the job's result, and should be small.
  using Work = std::function<Json(const Run&)>;

  Jobs(const EngineOptions& options, fs::path folder);
  ~Jobs();

  // All kinds are defined before begin(). Finished jobs are forgotten in time, unless their kind `has_files`.
  void define(const std::string& kind, Work work, bool has_files = false);
  void begin(const Observer& observer);
  // Interrupts the running job, which stays to be done.
  void end();

  // Each of these gives the shape Job. `prepare` may put files in the job's folder first, and throw to refuse it.
  Json start(const std::string& kind, const std::string& title, Json request,
             const std::function<void(const fs::path&)>& prepare = {});
  Json find(const std::string& id);
  Json cancel(const std::string& id);
  Json all();  // Newest first.
  // With its files. It must have ended.
  void remove(const std::string& id);
  fs::path folder_of(const std::string& id) const { return folder_ / id; }

  // Of those that are queued or running, oldest first.
  void for_each_unfinished(const std::function<void(const Json& job, const Json& request)>& visit);
  // Changes with every job's state or step.
  std::uint64_t version() const { return version_; }

 private:
  struct Job;
  struct Kind {
    Work work;
    bool has_files = false;
  };

  void load(const fs::path& folder);
  Job& job_with(const std::string& id);
  void save(const Job& job);
  void work_through(const std::stop_token& stop);
  void run(Engine& engine, Job& job, std::unique_lock<std::mutex>& lock);
  void forget_oldest();

  EngineOptions options_;
  fs::path folder_;
  Observer observer_;
  std::map<std::string, Kind> kinds_;
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::map<std::string, std::unique_ptr<Job>> jobs_;  // Ids sort by age.
  const Job* running_ = nullptr;                      // It may have been cancelled, and not have stopped yet.
  std::atomic<std::uint64_t> version_ = 0;
  std::jthread thread_;
};

}  // namespace vidask::server
