#pragma once

#include "vidask/options.h"

namespace vidask::api {

// The name of a captioner or an LLM. One that holds a secret is refused before anything can print it.
Option chat_model(const char* name, const char* help, std::string& member);

OptionTable service_options(ServiceSettings& services);

}  // namespace vidask::api
