#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "vidask/observer.h"

namespace vidask::net {

struct HttpReply {
  long status = 0;                             // 0 when no reply came.
  std::map<std::string, std::string> headers;  // Names are in lower case.
  std::string failure;                         // Why the exchange broke off, or empty.
  bool is_unreachable = false;                 // No connection, or none that can be trusted.

  bool is_timed_out = false;
  std::string error_body;  // The start of the body, when the status is no success.

  // Empty when absent.
  std::string header(const std::string& lower_case_name) const;
  bool is_success() const { return failure.empty() && status / 100 == 2; }
  bool is_redirect() const { return status / 100 == 3; }
  // The failure or the status, for a message.
  std::string problem() const;
};

struct HttpRequest {
  enum class Method { head, get, post, remove };

  Method method = Method::get;
  std::string url;
  std::string bearer_token;  // Sent to the scheme, host and port of `url`, and to no other.
  std::uint64_t first_byte = 0;
  std::chrono::seconds stall_timeout{10};
  // Receives the body of a successful reply, in parts. May throw.
  std::function<void(long status, std::string_view part)> on_body;
  // Is asked about each redirect to another server, and may make that redirect the final reply.
  std::function<bool(const HttpReply&)> stops_at;

  // The rest is for Connection, which follows no redirect that could take them elsewhere.
  std::map<std::string, std::string> headers;
  std::string_view body;
  std::chrono::milliseconds timeout{0};  // For the whole exchange; 0 for none.
};

// Makes one attempt, following redirects. Throws only for a malformed request, cancellation or a throwing callback.
HttpReply send(const HttpRequest& request, const Observer& observer);

// Keeps its socket open from one request to the next. For one thread at a time.
class Connection {
 public:
  Connection();

  // As the free send(), but a redirect is the final reply.
  HttpReply send(const HttpRequest& request, const Observer& observer);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

// The wait that the reply's headers ask for.
std::optional<std::chrono::milliseconds> requested_wait(const HttpReply& reply);

// Paces the attempts at one request.
class Retries {
 public:
  Retries(int limit, const Observer& observer) : limit_(limit), observer_(observer) {}

  // Waits and returns true if `reply` shows a passing fault and attempts remain.
  bool wait_after(const HttpReply& reply);
  void reset() { used_ = 0; }

 private:
  int limit_;
  int used_ = 0;
  const Observer& observer_;
};

// The parts are as they were written, with their escapes.
struct Url {
  std::string origin;  // As origin_of().
  std::string host;
  std::string user;
  std::string password;
  std::string path;
  std::string query;
};

// Its error does not repeat the text, which may hold a secret.
Url parse_url(const std::string& url);

// SCHEME://HOST[:PORT]. It holds no password or signature, so it can be shown.
std::string origin_of(const std::string& url);

// Percent-encodes all but letters, digits and -._~
std::string escape_url_part(std::string_view text);
std::string unescape_url_part(const std::string& text);

}  // namespace vidask::net
