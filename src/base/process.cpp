#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace vidask {
namespace {

class Child {
 public:
  explicit Child(std::vector<std::string>& arguments) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    std::array<int, 2> ends{-1, -1};
    const int error = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? spawn(pointers, ends[1]) : errno;
    ::close(ends[1]);
    output_ = ends[0];
    if (error == 0) return;
    ::close(output_);
    fail(error == ENOENT ? ErrorCode::not_found : ErrorCode::io, "cannot run {}: {}", arguments.front(),
         std::generic_category().message(error));
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    ::close(output_);
    if (id_ == 0) return;
    ::kill(-id_, SIGKILL);
    wait();
  }

  // Appends what comes within a tenth of a second. False once the output has ended.
  bool read(std::string& text) const {
    pollfd watched{output_, POLLIN, 0};
    if (::poll(&watched, 1, 100) <= 0) return true;
    std::array<char, 4096> buffer{};
    const ssize_t count = ::read(output_, buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
    return count > 0;
  }

  bool wait() {
    int status = 0;
    while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = 0;
    return status == 0;
  }

 private:
  int spawn(const std::vector<char*>& arguments, int output) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // It leads a group of its own, so that its children can be ended with it, and ignores no signal because we do.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int error = ::posix_spawnp(&id_, arguments.front(), &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
  }

  pid_t id_ = 0;
  int output_ = -1;
};

}  // namespace

bool run_program(std::vector<std::string> arguments, const std::function<void(std::string_view)>& on_line,
                 const Observer& observer) {
  Child child(arguments);
  std::string text;
  while (child.read(text)) {
    observer.throw_if_cancelled();
    for (std::size_t end = 0; (end = text.find('\n')) != std::string::npos; text.erase(0, end + 1)) {
      on_line(std::string_view(text).substr(0, end));
    }
  }
  if (!text.empty()) on_line(text);
  return child.wait();
}

}  // namespace vidask
