#pragma once

#include "server/app.h"
#include "vidask/project.h"

namespace vidask::server {

// Throws ErrorCode::not_found if the server was started without one.
Project& project_of(App& app);

void define_curation_shapes(Api& api);
// Collecting and the steps that need models.
void add_curation_job_routes(Api& api, App& app);

}  // namespace vidask::server
