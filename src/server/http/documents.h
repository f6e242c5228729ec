#pragma once

#include <string_view>

#include "server/http/route.h"

namespace vidask::server {

// The web app's files, which anyone may have. "/" gives the one at `front_page`.
void add_page_routes(Api& api, std::string_view front_page);
// /openapi.json, which describes the routes that have been added so far.
void add_openapi_route(Api& api);

}  // namespace vidask::server
