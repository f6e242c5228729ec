#include "base/error.h"
#include "base/listing.h"
#include "server/app.h"
#include "vidask/table.h"

namespace vidask::server {
namespace {

// Rows bear the library's names, not where the files lie on this machine.
Json fill_table(App& app, const Jobs::Run& run) {
  std::vector<fs::path> paths;
  std::map<fs::path, std::string> names;
  for (const Json& video : run.request.at("videos")) {
    const std::optional<LibraryVideo> found = app.catalog.look_up(video.at("id"));
    if (!found) fail(ErrorCode::not_found, "{} is no longer in the library", video.value("name", ""));
    names[paths.emplace_back(found->path)] = found->name;
  }
  const TableOptions options{app.options.ask.timeline, app.options.ask.answer.frames, true};
  Table table = run.engine.table(paths, read_table_questions(run.folder / "questions.json"), options, run.observer);
  app.catalog.look_again(true);

  Json ids = Json::array();
  for (TableRow& row : table.rows) {
    const std::string file = row.outcome.path;
    ids.push_back(Catalog::id_of(file));
    row.outcome.path = names.at(file);
    std::string& problem = row.outcome.problem;
    if (const std::size_t at = problem.find(file); at != std::string::npos)
      problem.replace(at, file.size(), row.outcome.path);
    if (row.outcome.status == Status::failed) run.observer.warn(problem);
    if (row.outcome.status == Status::partial) run.observer.warn(row.outcome.path.string() + ": " + problem);
  }
  Json json = parse_json(to_json(table), "");
  for (std::size_t i = 0; i < ids.size(); ++i) json.at("videos")[i]["video"] = ids[i];
  replace_file(run.folder / "table.json", to_json_text(json, 2) + '\n');
  replace_file(run.folder / "table.csv", to_csv(table));
  replace_file(run.folder / "table.html", to_html(table));
  return {{"rows", table.rows.size()}};
}

Response start_table(App& app, const Request& request) {
  const std::vector<LibraryVideo> videos = videos_with(app, request.input.at("videos"));
  const Json& questions = request.input.at("questions");
  if (questions.empty()) fail(ErrorCode::usage, "there is no question");
  Json chosen = Json::array();
  for (const LibraryVideo& video : videos) chosen.push_back({{"id", video.id}, {"name", video.name}});
  const auto save_questions = [&](const fs::path& folder) {
    replace_file(folder / "questions.json", to_json_text(questions));
    check_table_questions(read_table_questions(folder / "questions.json"));
  };
  const std::string title = counted(questions.size(), "question") + " on " + title_of(videos);
  return json_response(app.jobs.start("table", title, {{"videos", std::move(chosen)}}, save_questions), 202);
}

Response get_table(App& app, const Request& request) {
  const std::string& id = request.parts.at("id");
  const Json job = app.jobs.find(id);
  if (job.at("kind") != "table") fail(ErrorCode::not_found, "that job makes no table");
  if (job.at("state") != "done") throw Refusal(409, "conflict", "the table is not finished");
  const std::string name = "table." + request.input.value("format", "json");
  const fs::path file = app.jobs.folder_of(id) / name;
  return download({.type = media_type_of(file), .file = file}, name);
}

}  // namespace

void add_table_routes(Api& api, App& app) {
  api.shapes.define("TableQuestion", {{"question", "string", "'{name}' stands for the answer to an earlier question"},
                                      {"name", "string?", "Of its column"},
                                      {"type", "text|yes/no|number|choice|time?"},
                                      {"options", "string[]?", "Of a choice"}});
  api.shapes.define("Questionnaire", {{"questions", "TableQuestion[]"}});
  api.shapes.define("Table", {{"questions", "TableQuestion[]"},
                              {"videos", "object[]", "As 'vidask table --json' gives them, with each id as 'video'"},
                              {"usage", "object"},
                              {"dry_run", "boolean"}});
  app.jobs.define("table", std::bind_front(fill_table, std::ref(app)), true);

  api.begin("Tables");
  api.add({"POST",
           "/api/tables",
           "Start asking every video the same questions",
           {{"videos", "string[]", "Ids"}, {"questions", "TableQuestion[]"}},
           "Job",
           std::bind_front(start_table, std::ref(app))});
  api.add({"GET",
           "/api/tables/{id}",
           "The table that a job made",
           {{"format", "json|csv|html?"}},
           "Table text/csv text/html",
           std::bind_front(get_table, std::ref(app))});
  api.add(
      {"GET", "/api/questionnaires/ads", "The built-in questions for adverts", {}, "Questionnaire", [](const Request&) {
         const Json empty_table = parse_json(to_json(Table{advert_questions()}), "");
         return json_response({{"questions", empty_table.at("questions")}});
       }});
}

}  // namespace vidask::server
