#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "cli/progress.h"
#include "vidask/observer.h"

namespace vidask::cli {

// The process's output and its signals. All text is made printable on its way out. Make only one. Thread-safe.
class Console {
 public:
  Console();

  // Shows progress and warnings on standard error, and cancels on Ctrl-C, SIGTERM or SIGHUP.
  Observer observer();
  // A reader that has gone away is no error; any other failure to write throws ErrorCode::io.
  void print(std::string_view result);
  // A message on standard error.
  void say(std::string_view message);
  // The program's own words on standard error, as they are.
  void prompt(std::string_view text);
  // Withdraws a cancellation, so that Ctrl-C can be used again. False if another signal asked for it.
  bool go_on_after_ctrl_c();
  // If a signal cancelled the work, dies of it, so that a shell loop around the program stops too.
  void end_if_signalled();

 private:
  std::mutex mutex_;
  ProgressText progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace vidask::cli
