#include "models/remote/link.h"

#include "models/remote/fault.h"

namespace vidask::models::remote {

Link::Response Link::send(Method method, const std::string& target, std::string_view body, const Headers& headers) {
  std::string text;
  Headers received = exchange(method, target, body, headers, [&](std::string_view part) { text += part; });
  return {std::move(received), parse_or_null(text)};
}

void Link::post(const std::string& target, std::string_view body,
                const std::function<void(std::string_view)>& on_part) {
  exchange(Method::post, target, body, {}, on_part);
}

Headers Link::exchange(Method method, const std::string& target, std::string_view body, Headers headers,
                       const std::function<void(std::string_view)>& on_part) {
  constexpr std::size_t max_reply_bytes = 64 << 20;
  // Anything else could run on into the host's name.
  if (!target.starts_with('/')) throw Fault(Fault::Kind::rejected, "the server named a path that is not one");
  headers.insert(headers_.begin(), headers_.end());
  if (method == Method::post) headers.emplace("Content-Type", "application/json");
  std::size_t received = 0;
  const net::HttpRequest request{.method = method,
                                 .url = address_.url_of(target),
                                 .stall_timeout = std::chrono::ceil<std::chrono::seconds>(timeout_),
                                 .on_body =
                                     [&](long, std::string_view part) {
                                       received += part.size();
                                       if (received > max_reply_bytes)
                                         throw Fault(Fault::Kind::rejected, "the reply is larger than 64 MB");
                                       on_part(part);
                                     },
                                 .headers = std::move(headers),
                                 .body = body,
                                 .timeout = timeout_};
  net::HttpReply reply = connection_.send(request, observer_);
  if (!reply.is_success()) throw fault_of(reply);
  return std::move(reply.headers);
}

}  // namespace vidask::models::remote
