#pragma once

#include <memory>
#include <string>

#include "server/http/guard.h"
#include "server/http/route.h"
#include "vidask/server.h"

namespace vidask::server {

// Serves an API over HTTP. Handlers run on many threads at once.
class Listener {
 public:
  // Takes the port. Connections wait until run().
  explicit Listener(const Address& address);
  ~Listener();

  // Such as "http://localhost:8377". For a host that stands for every address, it has this machine's name.
  std::string url() const;
  // Until the observer cancels. It is warned of requests that failed through no fault of their own.
  void run(const Api& api, const Guard& guard, const Observer& observer);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace vidask::server
