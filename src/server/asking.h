#pragma once

#include "server/schema.h"
#include "vidask/options.h"

// What a client may say when it asks, over HTTP or MCP.
namespace vidask::server {

// "question" and "options".
Fields question_fields();
// Also reads "hints" and "earlier".
Question question_in(const Json& input);

// The options that a client may set: none that names a file, a model or an address, or changes what is indexed.
OptionTable request_options(AskOptions& options);
AskOptions with_settings(AskOptions options, const Json& settings);

}  // namespace vidask::server
