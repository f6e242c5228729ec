#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/files.h"
#include "vidask/server.h"

namespace vidask::server {

// The studies that the web app serves to participants, each on a port and a thread of its own. Those that were open
// when it stopped open again on the same ports, so that their links go on working. Thread-safe.
class OpenStudies {
 public:
  struct State {
    std::string url;      // Empty for one that is closed.
    std::string problem;  // The latest that a participant met, or why it did not open again.
  };

  // `list` is the file that remembers them.
  OpenStudies(Address address, fs::path list);
  ~OpenStudies();

  // Opens those of `studies` that are in the list. The observer is warned of every problem.
  void begin(const std::vector<fs::path>& studies, const Observer& observer);
  void end();

  // `changes` are to the address that was given at the start. A study that is open stays as it is.
  void open(const fs::path& study, const OptionValues& changes);
  void close(const fs::path& study);
  State state_of(const fs::path& study);

 private:
  struct Served;

  void note(const fs::path& study, std::string_view problem);
  void remember(const fs::path& study, std::optional<int> port);

  const Address address_;
  const fs::path list_;
  Observer observer_;
  std::mutex mutex_;
  std::map<fs::path, std::string> problems_;
  std::map<fs::path, std::unique_ptr<Served>> served_;
};

}  // namespace vidask::server
