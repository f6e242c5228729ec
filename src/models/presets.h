#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/catalog.h"

namespace vidask::models {

inline const std::string weights_file = "model.safetensors";
inline const std::string shard_index_file = "model.safetensors.index.json";

// Every file, other than weights, that a loader may read. A model has some of them.
const std::vector<std::string>& settings_files();

struct Preset {
  std::string name;
  Role role;
  std::string repository;
  std::string commit;
  std::string weights_sha256;
  std::uint64_t bytes;                // Of the weights and the settings.
  std::vector<std::string> settings;  // Those of settings_files() that the commit has.

  std::string identity() const { return repository + "@" + commit; }
};

// The first of each role is its default.
const std::vector<Preset>& presets();

}  // namespace vidask::models
