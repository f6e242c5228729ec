#include <algorithm>

#include "base/error.h"
#include "models/catalog.h"
#include "models/model_source.h"
#include "net/hub_cache.h"

namespace vidask::models {
namespace {

std::string commit_in(const std::string& identity) { return identity.substr(identity.rfind('@') + 1); }

// The weights that the cached commit has or needs. Without its index, a sharded model's are not known.
std::vector<std::string> weight_names(const net::HubCache& cache, const std::string& commit) {
  const std::optional<fs::path> index = cache.find(commit, shard_index_file);
  if (!index || cache.find(commit, weights_file)) return {weights_file};
  try {
    std::vector<std::string> names = shard_names(*index);
    std::erase_if(names, [](const std::string& name) { return !net::is_inner_path(name); });
    return names;
  } catch (const Error&) {
    return {weights_file};  // A damaged model must still be listed, and removed.
  }
}

std::vector<std::string> loader_files(const net::HubCache& cache, const std::string& commit) {
  std::vector<std::string> names = weight_names(cache, commit);
  names.insert(names.end(), settings_files().begin(), settings_files().end());
  names.push_back(shard_index_file);
  return names;
}

CatalogEntry describe(const ModelSource& source, const std::string& identity) {
  CatalogEntry entry{.name = source.name(), .identity = identity};
  for (const fs::path& file : files_under(packed_folder(identity))) entry.packed_bytes += size_or_zero(file);
  if (source.repository.empty()) {
    entry.is_present = size_or_zero(source.folder / "config.json") > 0;
    return entry;
  }

  const net::HubCache cache(source.repository);
  const std::string commit = commit_in(identity);
  const auto is_cached = [&](const std::string& name) { return cache.find(commit, name).has_value(); };
  entry.is_present = std::ranges::all_of(weight_names(cache, commit), is_cached);
  if (!entry.is_present) entry.downloaded_bytes = cache.incomplete_bytes();
  for (const std::string& name : loader_files(cache, commit)) {
    if (const std::optional<fs::path> file = cache.find(commit, name)) entry.downloaded_bytes += size_or_zero(*file);
  }
  if (const Preset* preset = source.preset) {
    entry.role = preset->role;
    entry.is_default = default_model(preset->role) == preset->name;
    entry.is_present = entry.is_present && std::ranges::all_of(preset->settings, is_cached);
    entry.total_bytes = preset->bytes;
  }
  return entry;
}

std::uint64_t remove_version(const ModelSource& source, const std::string& identity) {
  std::uint64_t freed = describe(source, identity).packed_bytes;
  std::error_code error;
  fs::remove_all(packed_folder(identity), error);
  if (error) fail(ErrorCode::io, "cannot remove {}: {}", packed_folder(identity).string(), error.message());
  if (!source.repository.empty()) {
    const net::HubCache cache(source.repository);
    freed += cache.remove(commit_in(identity), loader_files(cache, commit_in(identity)));
  }
  return freed;
}

}  // namespace

std::vector<CatalogEntry> list_models() {
  std::vector<CatalogEntry> entries;
  for (const Preset& preset : presets()) entries.push_back(describe(parse_model_name(preset.name), preset.identity()));
  for (const UsedModel& model : used_models())
    entries.push_back(describe(parse_model_name(model.name), model.identity));
  return entries;
}

CatalogEntry fetch_model(const std::string& name, const Observer& observer) try {
  const Checkpoint checkpoint = open_checkpoint(name, observer);
  for (const std::string& file : settings_files()) checkpoint.find(file);
  checkpoint.weight_files();
  return describe(parse_model_name(name), checkpoint.identity());
} catch (const Error& error) {
  fail_with_remedy(error, name);
}

std::uint64_t remove_model(const std::string& name) {
  const ModelSource source = parse_model_name(name);
  if (source.preset != nullptr) return remove_version(source, source.preset->identity());

  std::vector<UsedModel> versions = used_models();
  std::erase_if(versions, [&](const UsedModel& model) { return model.name != source.name(); });
  if (versions.empty()) fail(ErrorCode::not_found, "{} is not a preset, nor a model that vidask has used", name);
  std::uint64_t freed = 0;
  for (const UsedModel& version : versions) {
    freed += remove_version(source, version.identity);
    forget(version);
  }
  return freed;
}

}  // namespace vidask::models
