#include "setup/loopback_server.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <httplib.h>

#include "base/text.h"

namespace vidask::test {

struct LoopbackServer::State {
  httplib::Server server;
  int port = 0;
  std::thread thread;
  std::mutex mutex;
  std::vector<Request> requests;
  std::condition_variable stopping;
  bool is_stopping = false;
  int delayed = 0;
  int peak = 0;
};

LoopbackServer::LoopbackServer(std::function<Reply(const Request&)> answer) : state_(std::make_unique<State>()) {
  const auto handle = [this, answer = std::move(answer)](const httplib::Request& in, httplib::Response& out) {
    Request request{in.method, in.path, in.get_header_value("Authorization"), in.get_header_value("Range"), in.target};
    for (const auto& [name, value] : in.headers) request.headers[lower_case(name)] = value;
    request.body = in.body;
    std::unique_lock lock(state_->mutex);
    const Reply reply = answer(state_->requests.emplace_back(std::move(request)));
    state_->peak = std::max(state_->peak, ++state_->delayed);
    state_->stopping.wait_for(lock, reply.delay, [&] { return state_->is_stopping; });
    --state_->delayed;
    out.status = reply.status;
    for (const auto& [name, value] : reply.headers) out.set_header(name, value);
    if (reply.hang_up_after >= reply.body.size()) return out.set_content(reply.body, "application/octet-stream");
    out.set_content_provider(reply.body.size(), "application/octet-stream",
                             [reply](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                               sink.write(reply.body.data() + offset, std::min(length, reply.hang_up_after));
                               return length <= reply.hang_up_after;
                             });
  };
  state_->server.Get(".*", handle).Post(".*", handle).Delete(".*", handle).set_tcp_nodelay(true);
  state_->port = state_->server.bind_to_any_port("127.0.0.1");
  state_->thread = std::thread([this] { state_->server.listen_after_bind(); });
  state_->server.wait_until_ready();
}

LoopbackServer::~LoopbackServer() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->is_stopping = true;
  }
  state_->stopping.notify_all();
  state_->server.stop();
  state_->thread.join();
}

int LoopbackServer::peak() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->peak;
}

std::string LoopbackServer::url() const { return "http://127.0.0.1:" + std::to_string(state_->port); }

std::vector<LoopbackServer::Request> LoopbackServer::requests(const std::string& method) const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Request> requests = state_->requests;
  std::erase_if(requests, [&](const Request& request) { return !method.empty() && request.method != method; });
  return requests;
}

}  // namespace vidask::test
