#include "server/app.h"

namespace vidask::server {

void add_job_routes(Api& api, App& app) {
  api.shapes.define(
      "Progress",
      {{"task", "string"}, {"done", "number"}, {"total", "number", "0 when unknown"}, {"unit", "bytes|seconds|items"}});
  api.shapes.define("Step", {{"done", "integer"}, {"total", "integer"}, {"subject", "string", "Such as a video's id"}});
  api.shapes.define("Job", {{"id", "string"},
                            {"kind", "string"},
                            {"title", "string"},
                            {"state", "queued|running|done|failed|cancelled"},
                            {"created", "number", "Seconds since 1970"},
                            {"step", "Step?", "For a job of several parts"},
                            {"progress", "Progress?", "Within the step"},
                            {"warnings", "string[]"},
                            {"error", "string?"},
                            {"result", "any?"}});
  api.shapes.define("Jobs", {{"jobs", "Job[]"}, {"library", "string", "Changes when the list of videos does"}});

  const auto id_in = [](const Request& request) { return request.parts.at("id"); };
  api.begin("Jobs");
  api.add({"GET", "/api/jobs", "Every job, newest first", {}, "Jobs", [&](const Request&) {
             return json_response({{"library", version_of_library(app)}, {"jobs", app.jobs.all()}});
           }});
  api.add({"GET", "/api/jobs/{id}", "One job", {}, "Job", [&, id_in](const Request& request) {
             return json_response(app.jobs.find(id_in(request)));
           }});
  api.add({"POST",
           "/api/jobs/{id}/cancel",
           "Stop a job; finished work is kept",
           {},
           "Job",
           [&, id_in](const Request& request) { return json_response(app.jobs.cancel(id_in(request))); }});
  api.add({"DELETE",
           "/api/jobs/{id}",
           "Forget a job that has ended, with its files",
           {},
           "Empty",
           [&, id_in](const Request& request) {
             app.jobs.remove(id_in(request));
             return json_response(Json::object());
           }});
}

}  // namespace vidask::server
