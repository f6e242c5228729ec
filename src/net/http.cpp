#include "net/http.h"

#include <algorithm>
#include <charconv>
#include <exception>
#include <memory>
#include <optional>
#include <thread>

#include <curl/curl.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace vidask::net {
namespace {

using namespace std::chrono_literals;

constexpr int max_redirects = 10;
constexpr std::chrono::seconds max_connect_time = 30s;
constexpr std::chrono::seconds max_requested_wait = 300s;  // The length of the hub's rate-limit window.

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

// One request and its reply, without redirects.
class Exchange {
 public:
  Exchange(const HttpRequest& request, const Observer& observer) : request_(request), observer_(observer) {
    if (!handle_) fail(ErrorCode::internal, "libcurl cannot start");
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, "vidask");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_NOBODY, long{request.method == HttpRequest::Method::head});
    set(CURLOPT_CONNECTTIMEOUT, long{std::min(request.stall_timeout, max_connect_time).count()});
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, long{request.stall_timeout.count()});
    set(CURLOPT_BUFFERSIZE, 1L << 19);
    set(CURLOPT_WRITEFUNCTION, &Exchange::on_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &Exchange::on_tick);
    set(CURLOPT_XFERINFODATA, this);
    if (request.first_byte > 0) set(CURLOPT_RANGE, (std::to_string(request.first_byte) + "-").c_str());
    // libcurl itself reads none of these. A later one overrides an earlier one.
    set_from_environment(CURLOPT_CAINFO, "CURL_CA_BUNDLE");
    set_from_environment(CURLOPT_CAINFO, "REQUESTS_CA_BUNDLE");
    set_from_environment(CURLOPT_CAINFO, "SSL_CERT_FILE");
    set_from_environment(CURLOPT_CAPATH, "SSL_CERT_DIR");
  }

  HttpReply perform(const std::string& url, const std::string& bearer_token) {
    set(CURLOPT_URL, url.c_str());
    if (!bearer_token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, bearer_token.c_str());
    }
    const CURLcode code = curl_easy_perform(handle_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    observer_.throw_if_cancelled();

    HttpReply reply{.status = status()};
    for (curl_header* header = nullptr; (header = curl_easy_nextheader(handle_.get(), CURLH_HEADER, -1, header));) {
      std::string name = header->name;
      name = lower_case(name);
      reply.headers[name] = header->value;
    }
    if (code != CURLE_OK) reply.failure = curl_easy_strerror(code);
    const bool is_untrusted = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    if (is_untrusted) reply.failure += "; SSL_CERT_FILE names the certificates to trust";
    reply.is_unreachable = is_untrusted || code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_RESOLVE_PROXY ||
                           code == CURLE_COULDNT_CONNECT;
    return reply;
  }

  // Absolute, or empty.
  std::string redirect_url() const {
    const char* url = nullptr;
    curl_easy_getinfo(handle_.get(), CURLINFO_REDIRECT_URL, &url);
    return url == nullptr ? "" : url;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    const CURLcode code = curl_easy_setopt(handle_.get(), option, value);
    if (code != CURLE_OK) fail(ErrorCode::internal, "libcurl refused an option: {}", curl_easy_strerror(code));
  }

  void set_from_environment(CURLoption option, const char* variable) {
    if (const std::string value = environment_variable(variable); !value.empty()) set(option, value.c_str());
  }

  long status() const {
    long status = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, Exchange* self) {
    try {
      if (self->request_.on_body && self->status() / 100 == 2) self->request_.on_body(self->status(), {data, size});
      return size;
    } catch (...) {
      self->thrown_ = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  static int on_tick(Exchange* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return self->observer_.is_cancelled() ? 1 : 0;
  }

  const HttpRequest& request_;
  const Observer& observer_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
  std::exception_ptr thrown_;
};

std::optional<std::chrono::seconds> leading_seconds(std::string_view text) {
  unsigned count = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), count).ec != std::errc()) return std::nullopt;
  return std::chrono::seconds(count);
}

std::optional<std::chrono::seconds> requested_wait(const HttpReply& reply) {
  const std::string limit = reply.header("ratelimit");
  const std::size_t reset = limit.find(";t=");
  if (reply.status == 429 && reset != std::string::npos) return leading_seconds(limit.substr(reset + 3));
  return leading_seconds(reply.header("retry-after"));
}

}  // namespace

std::string HttpReply::header(const std::string& lower_case_name) const {
  const auto found = headers.find(lower_case_name);
  return found == headers.end() ? "" : found->second;
}

std::string HttpReply::problem() const { return failure.empty() ? "HTTP status " + std::to_string(status) : failure; }

HttpReply send(const HttpRequest& request, const Observer& observer) {
  if (std::ranges::any_of(request.bearer_token, [](unsigned char c) { return std::isgraph(c) == 0; })) {
    fail(ErrorCode::usage, "the access token holds a space, a line break or another character that no token has");
  }
  const std::string home = origin_of(request.url);
  std::string url = request.url;
  for (int redirects = 0;; ++redirects) {
    observer.throw_if_cancelled();
    Exchange exchange(request, observer);
    HttpReply reply = exchange.perform(url, origin_of(url) == home ? request.bearer_token : "");
    url = exchange.redirect_url();
    if (!reply.failure.empty() || url.empty() || redirects == max_redirects) return reply;

    const std::string next = origin_of(url);
    if (next != home && request.stops_at && request.stops_at(reply)) return reply;
    if (home.starts_with("https:") && !next.starts_with("https:")) {
      return {.failure = "the server redirected to an unencrypted address", .is_unreachable = true};
    }
  }
}

bool Retries::wait_after(const HttpReply& reply) {
  const bool may_pass = !reply.failure.empty() || reply.status == 408 || reply.status == 429 || reply.status == 500 ||
                        (reply.status >= 502 && reply.status <= 504);
  if (!may_pass || used_ >= limit_) return false;

  const std::optional<std::chrono::seconds> requested = requested_wait(reply);
  if (requested > max_requested_wait) return false;
  if (requested > 2s) observer_.warn(std::format("the server is busy; trying again in {} s", requested->count()));
  const auto end = std::chrono::steady_clock::now() + (requested ? *requested : 250ms * (1 << used_));
  while (std::chrono::steady_clock::now() < end) {
    observer_.throw_if_cancelled();
    std::this_thread::sleep_for(50ms);
  }
  ++used_;
  return true;
}

std::string origin_of(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (const CURLUcode code = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0); code != CURLUE_OK) {
    fail(ErrorCode::usage, "a server's address is not a URL such as https://HOST: {}", curl_url_strerror(code));
  }
  const auto part = [&](CURLUPart which) -> std::string {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_NO_DEFAULT_PORT);
    const CurlText owner(text, curl_free);
    return text == nullptr ? "" : text;
  };
  const std::string port = part(CURLUPART_PORT);
  return part(CURLUPART_SCHEME) + "://" + part(CURLUPART_HOST) + (port.empty() ? "" : ":" + port);
}

std::string escape_url_part(std::string_view text) {
  return CurlText(curl_easy_escape(nullptr, std::string(text).c_str(), 0), curl_free).get();
}

}  // namespace vidask::net
