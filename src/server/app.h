#pragma once

#include "server/catalog.h"
#include "server/engine_thread.h"
#include "server/jobs.h"
#include "server/open_studies.h"
#include "server/player.h"
#include "server/uploads.h"
#include "vidask/project.h"
#include "vidask/server.h"

namespace vidask::server {

// What the routes work with. Each kind of request has an engine, so a long question holds up no search. The engines
// load models only when they need them, and share the weights' memory.
struct App {
  App(const EngineOptions& engine, ServerOptions its_options);

  const ServerOptions options;
  const fs::path folder;  // The server's own, in the store.
  const FileLock lock;
  const std::unique_ptr<Project> project;  // Null if there is none.
  Uploads uploads;
  Catalog catalog;
  StillCache stills;
  Player player{&stills};
  ResponseCache cache{256'000'000};
  ResponseCache lists{32'000'000};  // Apart, since they go out of date all the time.
  EngineThread asker;
  EngineThread reader;  // For what is quick: timelines and searches.
  EngineThread reporter;
  OpenStudies studies;
  Jobs jobs;
};

// Each is a file in routes/, and defines the kinds of job that it starts.
void add_library_routes(Api& api, App& app);
void add_ask_routes(Api& api, App& app);
void add_chat_routes(Api& api, App& app);
void add_table_routes(Api& api, App& app);
void add_run_routes(Api& api, App& app);
void add_curation_routes(Api& api, App& app);
void add_publishing_routes(Api& api, App& app);
void add_study_routes(Api& api, App& app);
void add_job_routes(Api& api, App& app);

struct Asked {
  LibraryVideo video;
  Question question;
  AskOptions options;
};

// Gives the shape Answer.
Json answer(App& app, const Asked& asked, const std::function<bool()>& is_abandoned,
            const std::function<void(const Progress&)>& on_progress = {}, const Engine::TextSink& on_text = {});

// The report that `make` gives, in the form that the request's "format" names. `name` is that of a download.
Response report_response(App& app, const Request& request, const std::string& name,
                         const std::function<Report(Engine&, bool is_page, const Observer&)>& make);

// Changes whenever the list of videos does.
std::string version_of_library(App& app);
// Those with the ids in a JSON list. Throws ErrorCode::usage for none.
std::vector<LibraryVideo> videos_with(App& app, const Json& ids);
// "film.mp4" or "3 videos".
std::string title_of(const std::vector<LibraryVideo>& videos);

}  // namespace vidask::server
