#include "vidask/server.h"

#include "base/error.h"
#include "server/app.h"
#include "server/http/documents.h"
#include "server/http/listener.h"
#include "vidask/study.h"

namespace vidask {
namespace {

ServerOptions checked(ServerOptions options) {
  set_options(server_options(options), {});
  for (const fs::path& folder : options.runs) {
    if (!fs::is_directory(folder)) fail(ErrorCode::not_found, "{} is not a folder", folder.string());
  }
  return options;
}

void add_about_route(server::Api& api, const ServerOptions& options) {
  api.shapes.define("About", {{"version", "string"},
                              {"captioner", "string"},
                              {"llm", "string", "The model that answers"},
                              {"folders", "string[]"},
                              {"max_upload_bytes", "number"}});
  // What follows "@" is an address, which may hold a password.
  const auto without_address = [](const std::string& model) { return model.substr(0, model.find('@')); };
  const Json about = {{"version", version()},
                      {"captioner", without_address(options.ask.timeline.models.captioner)},
                      {"llm", without_address(options.ask.timeline.models.llm)},
                      {"folders", std::vector<std::string>(options.folders.begin(), options.folders.end())},
                      {"max_upload_bytes", options.max_upload_mb * 1e6}};
  api.add({"GET", "/api/about", "How the server was started", {}, "About", [about](const server::Request&) {
             return server::json_response(about);
           }});
}

}  // namespace

struct Server::State {
  State(const EngineOptions& engine, const ServerOptions& options)
      : made_up_token(options.token.empty() && !server::is_loopback(options.address.host) ? server::random_token()
                                                                                          : ""),
        guard(options.token + made_up_token),
        listener(options.address),
        app(engine, options) {
    add_library_routes(api, app);
    add_ask_routes(api, app);
    add_table_routes(api, app);
    add_run_routes(api, app);
    add_curation_routes(api, app);
    add_publishing_routes(api, app);
    add_study_routes(api, app);
    add_job_routes(api, app);
    add_chat_routes(api, app);
    guard.add_routes(api);
    add_about_route(api, options);
    add_openapi_route(api);
    add_page_routes(api, "/index.html");
  }

  std::string made_up_token;
  server::Guard guard;
  server::Listener listener;
  server::App app;
  server::Api api;
};

Server::Server(const EngineOptions& engine, const ServerOptions& options)
    : state_(std::make_unique<State>(engine, checked(options))) {}

Server::~Server() { state_->app.jobs.end(); }

std::string Server::link() const {
  return state_->listener.url() + (state_->made_up_token.empty() ? "/" : "/#token=" + state_->made_up_token);
}

void Server::run(const Observer& observer) {
  state_->app.jobs.begin(observer);
  if (state_->app.project) state_->app.studies.begin(studies_of(state_->app.project->folder()), observer);
  state_->listener.run(state_->api, state_->guard, observer);
  state_->app.studies.end();
  state_->app.jobs.end();
}

}  // namespace vidask
