// JSON-RPC, a message to a line. It serves clients that shake hands (to 2025-11-25) and those that do not (2026-07-28).

#include <algorithm>
#include <array>
#include <iostream>
#include <list>

#include "base/error.h"
#include "base/line_reader.h"
#include "server/engine_thread.h"
#include "server/mcp/tools.h"
#include "vidask/export.h"

namespace vidask::server {
namespace {

constexpr auto handshake_versions =
    std::to_array<std::string_view>({"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"});
constexpr const char* stateless_version = "2026-07-28";
constexpr std::size_t max_message_bytes = 4'000'000;

struct RpcError {
  enum Code { parse = -32700, request = -32600, method = -32601, parameters = -32602, version = -32022 };

  Code code;
  std::string message;
  Json data;
};

Json server_info() { return {{"name", "vidask"}, {"version", version()}}; }
Json capabilities() { return {{"tools", Json::object()}}; }

class Connection {
 public:
  Connection(const EngineOptions& engine, const McpOptions& options, const Observer& observer)
      : tools_(mcp_tools(options)), observer_(observer), engine_(engine) {}

  void take(const std::string& line) {
    calls_.remove_if(
        [](const Call& call) { return call.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
    Json id;
    try {
      const Json message = read_message(line);
      if (!message.is_object()) return send_error(id, {RpcError::request, "a message must be an object"});
      id = message.value("id", Json());
      if (message.contains("method")) dispatch(id, message.at("method"), message.value("params", Json::object()));
    } catch (const Error& error) {
      send_error(id, {RpcError::parse, error.what()});
    } catch (const Json::exception& error) {
      if (!id.is_null()) send_error(id, {RpcError::parameters, error.what()});
    }
  }

 private:
  struct Call {
    Json id;
    std::atomic<bool> is_cancelled = false;
    std::future<void> done;
  };

  void dispatch(const Json& id, const std::string& method, const Json& parameters) {
    if (method == "notifications/cancelled") {
      for (Call& call : calls_) call.is_cancelled = call.is_cancelled || call.id == parameters.at("requestId");
    }
    if (id.is_null()) return;
    const Json asked = parameters.value("/_meta/io.modelcontextprotocol~1protocolVersion"_json_pointer, Json());
    const bool is_stateless = !asked.is_null();
    if (is_stateless && asked != stateless_version) {
      return send_error(id, {RpcError::version,
                             "that version of the protocol is not supported",
                             {{"supported", {stateless_version}}, {"requested", asked}}});
    }
    const Json uncached = is_stateless ? Json{{"ttlMs", 0}, {"cacheScope", "private"}} : Json::object();
    const auto reply = [&](Json result) {
      result.update(uncached);
      send_result(id, std::move(result), is_stateless);
    };

    if (method == "server/discover")
      return reply({{"supportedVersions", {stateless_version}}, {"capabilities", capabilities()}});
    if (method == "initialize") return reply(greeting(parameters.at("protocolVersion")));
    if (method == "ping") return reply(Json::object());
    if (method == "tools/list") return reply({{"tools", tool_list()}});
    if (method == "tools/call") return start_call(id, parameters, is_stateless);
    send_error(id, {RpcError::method, "there is no method " + method});
  }

  static Json greeting(const std::string& wanted) {
    const bool is_known = std::ranges::count(handshake_versions, wanted) > 0;
    return {{"protocolVersion", is_known ? wanted : handshake_versions.back()},
            {"capabilities", capabilities()},
            {"serverInfo", server_info()}};
  }

  Json tool_list() const {
    Json list = Json::array();
    for (const Tool& tool : tools_) {
      list.push_back({{"name", tool.name},
                      {"description", tool.description},
                      {"inputSchema", schema_of(tool.fields)},
                      {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}}});
    }
    return list;
  }

  void start_call(const Json& id, const Json& parameters, bool is_stateless) {
    const auto tool = std::ranges::find(tools_, parameters.at("name").get<std::string>(), &Tool::name);
    if (tool == tools_.end()) return send_error(id, {RpcError::parameters, "there is no such tool"});
    Call& call = calls_.emplace_back(id);
    call.done = std::async(std::launch::async, [this, &call, tool, parameters, is_stateless] {
      Json result = run(*tool, parameters, call);
      if (!call.is_cancelled) send_result(call.id, std::move(result), is_stateless);
    });
  }

  // A failure is a result too, so that the agent's model reads it.
  Json run(const Tool& tool, const Json& parameters, const Call& call) {
    std::mutex mutex;
    Json warnings = Json::array();
    int reports = 0;
    Json result;
    try {
      const Json token = parameters.value("/_meta/progressToken"_json_pointer, Json());
      const auto report = [&](const Progress& progress) {
        const std::scoped_lock lock(mutex);
        // The protocol wants a number that only rises, and a call has several tasks.
        const Json news = {{"progressToken", token}, {"progress", ++reports}, {"message", progress.task}};
        if (!token.is_null()) send({{"method", "notifications/progress"}, {"params", news}});
      };
      const auto warn = [&](std::string_view text) {
        const std::scoped_lock lock(mutex);
        warnings.push_back(text_block("Warning: " + std::string(text)));
      };
      Json arguments = parameters.value("arguments", Json::object());
      Shapes().check(arguments, tool.fields);
      engine_.run([&](Engine& engine, const Observer& observer) { result = tool.call(engine, arguments, observer); },
                  [&] { return call.is_cancelled || observer_.is_cancelled(); }, {report, warn});
    } catch (const std::exception& failure) {
      result = {{"content", {text_block(as_error(failure).what())}}, {"isError", true}};
    }
    result.at("content").insert(result.at("content").end(), warnings.begin(), warnings.end());
    return result;
  }

  void send_result(const Json& id, Json result, bool is_stateless) {
    if (is_stateless)
      result.update({{"resultType", "complete"}, {"_meta", {{"io.modelcontextprotocol/serverInfo", server_info()}}}});
    send({{"id", id}, {"result", std::move(result)}});
  }

  void send_error(const Json& id, const RpcError& error) {
    Json members = {{"code", error.code}, {"message", error.message}};
    if (!error.data.is_null()) members["data"] = error.data;
    send({{"id", id}, {"error", std::move(members)}});
  }

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    const std::scoped_lock lock(output_mutex_);
    std::cout << to_json_text(message) << '\n' << std::flush;
  }

  const std::vector<Tool> tools_;
  const Observer& observer_;
  std::mutex output_mutex_;
  EngineThread engine_;
  std::list<Call> calls_;  // Last, since its end waits for them.
};

}  // namespace
}  // namespace vidask::server

void vidask::serve_mcp(const EngineOptions& engine, const McpOptions& options, const Observer& observer) {
  server::Connection connection(engine, options, observer);
  LineReader input(server::max_message_bytes);
  while (const std::optional<std::string> line = input.next(observer)) {
    if (!line->empty()) connection.take(*line);
  }
}
