#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <system_error>

#include "cli/text.h"

namespace vidask::cli {
namespace {

std::atomic<bool> cancelled = false;
std::atomic<int> cancelling_signal = 0;

void cancel_on(int signal_number) {
  struct sigaction action{};
  // A signal that the parent chose to ignore, as nohup does, stays ignored.
  if (::sigaction(signal_number, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_handler = [](int received) {
    cancelling_signal = received;
    cancelled = true;
  };
  // A second signal ends the process at once.
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  ::sigaction(signal_number, &action, nullptr);
}

std::optional<int> terminal_columns() {
  const char* kind = std::getenv("TERM");
  if (::isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) return std::nullopt;
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool write_to(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace

Console::Console() : progress_(terminal_columns()) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP}) cancel_on(signal_number);
}

Observer Console::observer() {
  const auto show = [this](const Progress& progress) {
    const std::lock_guard lock(mutex_);
    const std::chrono::duration<double> now = std::chrono::steady_clock::now() - start_;
    write_to(stderr, progress_.update(progress, now.count()));
  };
  return {show, [this](std::string_view message) { say("warning: " + std::string(message)); }, &cancelled};
}

void Console::print(std::string_view result) {
  const std::lock_guard lock(mutex_);
  write_to(stderr, progress_.erase());
  if (!write_to(stdout, printable_lines(result)) && errno != EPIPE) {
    throw Error(ErrorCode::io, "cannot write the result: " + std::generic_category().message(errno));
  }
}

void Console::say(std::string_view message) {
  const std::lock_guard lock(mutex_);
  write_to(stderr, progress_.erase() + "vidask: " + printable(message) + '\n');
}

void Console::prompt(std::string_view text) {
  const std::lock_guard lock(mutex_);
  write_to(stderr, progress_.erase() + std::string(text));
}

bool Console::go_on_after_ctrl_c() {
  if (cancelling_signal != SIGINT) return false;
  cancelled = false;
  cancel_on(SIGINT);
  return true;
}

void Console::end_if_signalled() {
  if (cancelled) std::raise(cancelling_signal);
}

}  // namespace vidask::cli
