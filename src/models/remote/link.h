#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "models/remote/address.h"
#include "models/remote/wire.h"

namespace vidask::models::remote {

using Headers = std::map<std::string, std::string>;

// One thread's connection to a service. It reaches the address's origin and no other. Its calls throw Fault.
class Link {
 public:
  using Method = net::HttpRequest::Method;

  // `headers` go with every request.
  Link(const Address& address, Headers headers, std::chrono::milliseconds timeout, Observer observer)
      : address_(address), headers_(std::move(headers)), timeout_(timeout), observer_(std::move(observer)) {}

  const Observer& observer() const { return observer_; }
  std::chrono::milliseconds timeout() const { return timeout_; }

  struct Response {
    Headers headers;
    Json body;  // Null if it is not JSON.
  };

  // `target` is a path from the origin. The body is JSON unless `headers` says otherwise.
  Response send(Method method, const std::string& target, std::string_view body = {}, const Headers& headers = {});
  // Gives the reply's body in parts, as they come.
  void post(const std::string& target, std::string_view body, const std::function<void(std::string_view)>& on_part);

 private:
  Headers exchange(Method method, const std::string& target, std::string_view body, Headers headers,
                   const std::function<void(std::string_view)>& on_part);

  const Address& address_;
  Headers headers_;
  std::chrono::milliseconds timeout_;
  Observer observer_;
  net::Connection connection_;
};

}  // namespace vidask::models::remote
