#pragma once

#include "server/app.h"
#include "vidask/project.h"

namespace vidask::server {

// Throws ErrorCode::not_found if the server was started without one.
Project& project_of(App& app);
// Jobs are kept in the store, and the server may have been started again on another project.
Project& project_for(App& app, const Jobs::Run& run);
// The job's request has `input` under that name.
Response start_project_job(App& app, const std::string& kind, const std::string& title, const Json& input);

void define_curation_shapes(Api& api);
// Collecting and the steps that need models.
void add_curation_job_routes(Api& api, App& app);

}  // namespace vidask::server
