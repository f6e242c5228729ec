#pragma once

#include <chrono>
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
    std::string target;                          // With its query.
    std::map<std::string, std::string> headers;  // Names are in lower case.
    std::string body;
  };
  struct Reply {
    int status = 200;  // With 206, the requested range of `body` is sent.
    std::map<std::string, std::string> headers;
    std::string body;
    std::size_t hang_up_after = SIZE_MAX;  // Bytes of the body.
    std::chrono::milliseconds delay{0};    // Other requests are answered meanwhile.
  };

  // `answer` is called for one request at a time.
  explicit LoopbackServer(std::function<Reply(const Request&)> answer);
  ~LoopbackServer();

  std::string url() const;
  std::vector<Request> requests(const std::string& method = "") const;
  // The most requests that were delayed at one time.
  int peak() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vidask::test
