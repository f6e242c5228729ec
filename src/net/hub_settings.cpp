#include "net/hub_settings.h"

#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace vidask::net::hub_settings {
namespace {

std::string first_set(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (std::string value = environment_variable(variable); !value.empty()) return value;
  }
  return "";
}

bool is_true(const std::string& value) {
  return std::ranges::any_of(std::array{"1", "on", "yes", "true"},
                             [&](const char* word) { return ::strcasecmp(value.c_str(), word) == 0; });
}

// Expands ~, $NAME and ${NAME}, which arrive unexpanded from container and service files.
fs::path expanded(const fs::path& path) {
  fs::path result;
  for (const fs::path& part : path) {
    std::string text = part.string();
    if (text == "~" && result.empty()) {
      text = home_folder().string();
    } else if (text.starts_with('$')) {
      const bool has_braces = text.starts_with("${") && text.ends_with('}');
      const std::string name = has_braces ? text.substr(2, text.size() - 3) : text.substr(1);
      if (std::string value = environment_variable(name.c_str()); !value.empty()) text = std::move(value);
    }
    result = result.empty() ? fs::path(text) : result / fs::path(text).relative_path();
  }
  return result;
}

fs::path home() {
  if (const std::string chosen = environment_variable("HF_HOME"); !chosen.empty()) return expanded(chosen);
  const std::string caches = environment_variable("XDG_CACHE_HOME");
  return (caches.empty() ? home_folder() / ".cache" : expanded(caches)) / "huggingface";
}

std::chrono::seconds timeout(const char* variable) {
  constexpr double one_day = 86'400;
  const double seconds = std::strtod(environment_variable(variable).c_str(), nullptr);
  return std::chrono::seconds(seconds > 0 ? long(std::ceil(std::min(seconds, one_day))) : 10);
}

}  // namespace

fs::path cache() {
  const std::string chosen = first_set({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"});
  return chosen.empty() ? home() / "hub" : expanded(chosen);
}

std::string endpoint() {
  std::string url = trimmed(environment_variable("HF_ENDPOINT"));
  while (url.ends_with('/')) url.pop_back();
  if (url.empty()) return "https://huggingface.co";
  if (!url.starts_with("https://") && !url.starts_with("http://")) {
    fail(ErrorCode::usage, "HF_ENDPOINT must start with https:// or http://");
  }
  return url;
}

std::string token() {
  if (is_true(environment_variable("HF_HUB_DISABLE_IMPLICIT_TOKEN"))) return "";
  if (std::string given = trimmed(first_set({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"})); !given.empty()) return given;
  const std::string chosen = environment_variable("HF_TOKEN_PATH");
  const fs::path file = chosen.empty() ? home() / "token" : expanded(chosen);
  // A shared HF_HOME may hold the token of another user, which this one cannot read and does not need.
  return ::access(file.c_str(), R_OK) == 0 ? trimmed(read_file(file, 1 << 16)) : "";
}

bool is_offline() { return is_true(first_set({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"})); }
bool avoids_links() { return is_true(environment_variable("HF_HUB_DISABLE_SYMLINKS")); }
std::chrono::seconds lookup_timeout() { return timeout("HF_HUB_ETAG_TIMEOUT"); }
std::chrono::seconds download_timeout() { return timeout("HF_HUB_DOWNLOAD_TIMEOUT"); }

}  // namespace vidask::net::hub_settings
