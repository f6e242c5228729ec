#pragma once

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <variant>
#include <vector>

#include "vidask/engine.h"
#include "vidask/own_model.h"

namespace vidask::python {

// Memory that NumPy is to share.
struct Array {
  std::variant<std::shared_ptr<std::uint8_t>, std::shared_ptr<float>, std::shared_ptr<double>> data;
  std::vector<std::size_t> shape;
};

struct Output {
  std::map<std::string, std::string> forms;  // "json", and others such as "csv".
  std::map<std::string, Array> arrays;
};

struct Context {
  Engine& engine;
  Observer observer;
  Engine::TextSink on_text;
};

struct Job {
  std::function<Output(const Context&)> run;
};

struct Words {
  const char* kind;  // "warning" or "text".
  std::string text;
};

// The job waits for Worker::reply.
struct Requests {
  std::string label;
  std::vector<OwnModel::Request> batch;
};

// A job's last event is its output or its error.
using Event = std::variant<Progress, Words, Requests, Output, Error>;

// An engine on a thread of its own, which runs one job at a time and tells of it by events. It knows nothing of Python,
// so none of the engine's threads ever needs the interpreter's lock, or minds that the interpreter is ending.
class Worker {
 public:
  explicit Worker(const EngineOptions& options);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  // Cancels the job, and waits for it.
  ~Worker();

  // A forked process has the object, but not its threads.
  bool is_inherited() const { return process_ != getpid(); }
  // Can be read from whenever there is an event.
  int descriptor() const { return bell_; }

  // These two are only for when no job is running. The model's requests become events.
  std::string add_model(const std::string& label, OwnModel model);
  void start(Job job);

  bool is_busy();
  std::optional<Event> take();
  void reply(std::vector<OwnModel::Reply> replies);
  void cancel();

 private:
  void work();
  Event carry_out(const Job& job);
  void post(Event event);
  void ring() const;
  std::vector<OwnModel::Reply> ask(Requests requests);

  pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Job> job_;  // Until its last event is posted.
  std::deque<Event> events_;
  std::optional<std::vector<OwnModel::Reply>> replies_;
  std::atomic<bool> cancelled_ = false;
  bool is_closing_ = false;
  Engine engine_;
  int bell_;
  std::thread thread_;
};

}  // namespace vidask::python
