#pragma once

#include <filesystem>
#include <string>

#include "vidask/results.h"

namespace vidask {

// The file of the user's own defaults for the command line. The engine itself never reads it.
struct ConfigFile {
  std::filesystem::path path;  // Absolute; empty for a user with no home folder.
  bool exists = false;
  std::string text;  // In UTF-8.
};

// Reads `chosen`, or else $VIDASK_CONFIG, or else config.toml in the user's folder of settings, which alone may be
// absent.
ConfigFile read_config_file(const std::filesystem::path& chosen = {});

std::string to_json(const Diagnosis& diagnosis, const ConfigFile& config);

}  // namespace vidask
