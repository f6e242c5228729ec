#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace vidask::test {

// An HTTP server on a free port of 127.0.0.1.
class LoopbackServer {
 public:
  struct Request {
    std::string method, path, authorization, range;
  };
  struct Reply {
    int status = 200;  // With 206, the requested range of `body` is sent.
    std::map<std::string, std::string> headers;
    std::string body;
    std::size_t hang_up_after = SIZE_MAX;  // Bytes of the body.
  };

  // `answer` is called for one request at a time.
  explicit LoopbackServer(std::function<Reply(const Request&)> answer);
  ~LoopbackServer();

  std::string url() const;
  std::vector<Request> requests(const std::string& method = "") const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vidask::test
