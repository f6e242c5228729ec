#include "vidask/config.h"

#include "api/json_parts.h"
#include "base/error.h"
#include "base/files.h"
#include "formats/text_encoding.h"
#include "vidask/export.h"

namespace vidask {
namespace {

constexpr std::size_t most_bytes = 64 << 10;

// A file may name a remote model. So no variable can make it depend on the current folder, which may be anyone's.
fs::path standing_choice() {
  fs::path path = environment_variable("VIDASK_CONFIG");
  if (!path.empty() && !path.is_absolute()) fail(ErrorCode::usage, "VIDASK_CONFIG must be an absolute path");
  return path;
}

fs::path usual_place() {
  fs::path folder = environment_variable("XDG_CONFIG_HOME");
  if (!folder.is_absolute()) folder = fs::path(environment_variable("HOME")) / ".config";
  return folder.is_absolute() ? folder / "vidask" / "config.toml" : fs::path();
}

}  // namespace

ConfigFile read_config_file(const fs::path& chosen) {
  fs::path path = chosen.empty() ? standing_choice() : fs::absolute(chosen);
  if (path == "/dev/null") return {path};
  if (path.empty()) {
    path = usual_place();
    if (std::error_code ignored; !fs::exists(path, ignored)) return {path};
  }
  return {path, true, to_utf8(read_file(path, most_bytes), path.string())};
}

std::string to_json(const Diagnosis& diagnosis, const ConfigFile& config) {
  Json json = parse_json(to_json(diagnosis), "the diagnosis");
  json["config"] = config.exists ? Json(config.path.string()) : Json();
  return document(json);
}

}  // namespace vidask
