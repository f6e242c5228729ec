#pragma once

#include <chrono>
#include <string>

#include "base/files.h"

// The environment variables of Hugging Face's own client, with its defaults.
namespace vidask::net::hub_settings {

fs::path cache();
// Without a closing slash.
std::string endpoint();
// Empty when there is none.
std::string token();
bool is_offline();
bool avoids_links();
std::chrono::seconds lookup_timeout();
std::chrono::seconds download_timeout();

}  // namespace vidask::net::hub_settings
