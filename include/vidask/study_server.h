#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "vidask/server.h"

namespace vidask {

// What a study's participants reach: their page and its routes, and nothing of the web app. Each needs a participant's
// key, on any address.
class StudyServer {
 public:
  // Takes the port.
  StudyServer(const std::filesystem::path& study, const Address& address);
  ~StudyServer();

  std::string url() const;
  // Until the observer cancels. It is warned of the faults whose causes participants are not told.
  void run(const Observer& observer);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vidask
