#include "setup/loopback_server.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include <httplib.h>

namespace vidask::test {

struct LoopbackServer::State {
  httplib::Server server;
  int port = 0;
  std::thread thread;
  std::mutex mutex;
  std::vector<Request> requests;
};

LoopbackServer::LoopbackServer(std::function<Reply(const Request&)> answer) : state_(std::make_unique<State>()) {
  state_->server.Get(".*", [this, answer = std::move(answer)](const httplib::Request& in, httplib::Response& out) {
    const std::scoped_lock lock(state_->mutex);
    state_->requests.push_back(
        {in.method, in.path, in.get_header_value("Authorization"), in.get_header_value("Range")});
    const Reply reply = answer(state_->requests.back());
    out.status = reply.status;
    for (const auto& [name, value] : reply.headers) out.set_header(name, value);
    if (reply.hang_up_after >= reply.body.size()) return out.set_content(reply.body, "application/octet-stream");
    out.set_content_provider(reply.body.size(), "application/octet-stream",
                             [reply](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                               sink.write(reply.body.data() + offset, std::min(length, reply.hang_up_after));
                               return length <= reply.hang_up_after;
                             });
  });
  state_->port = state_->server.bind_to_any_port("127.0.0.1");
  state_->thread = std::thread([this] { state_->server.listen_after_bind(); });
  state_->server.wait_until_ready();
}

LoopbackServer::~LoopbackServer() {
  state_->server.stop();
  state_->thread.join();
}

std::string LoopbackServer::url() const { return "http://127.0.0.1:" + std::to_string(state_->port); }

std::vector<LoopbackServer::Request> LoopbackServer::requests(const std::string& method) const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Request> requests = state_->requests;
  std::erase_if(requests, [&](const Request& request) { return !method.empty() && request.method != method; });
  return requests;
}

}  // namespace vidask::test
