#pragma once

#include <string>
#include <vector>

#include "models/presets.h"
#include "vidask/error.h"

namespace vidask::models {

// What a model's name refers to: a revision of a repository, or else a folder.
struct ModelSource {
  std::string repository;
  std::string revision;
  fs::path folder;  // Absolute. It may not exist.
  const Preset* preset = nullptr;

  // One spelling for each source, which parse_model_name() takes from any working folder.
  std::string name() const;
};

ModelSource parse_model_name(const std::string& name);

// Throws `error` again. If it tells of a damaged file, and the model was downloaded, it then says how to mend that.
[[noreturn]] void fail_with_remedy(const Error& error, const std::string& name);

// The files that a model.safetensors.index.json lists, in order of name.
std::vector<std::string> shard_names(const fs::path& index);

// A model other than a preset that vidask has opened. The shared cache cannot tell these from other tools' models.
struct UsedModel {
  std::string name;  // As ModelSource::name().
  std::string identity;
};

// In order of name.
std::vector<UsedModel> used_models();
void remember(const UsedModel& model);
void forget(const UsedModel& model);

}  // namespace vidask::models
