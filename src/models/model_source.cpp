#include "models/model_source.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "formats/hash.h"
#include "formats/json_view.h"
#include "net/hub_cache.h"

namespace vidask::models {
namespace {

constexpr std::string_view hub_prefix = "hf:";

fs::path records_folder() { return cache_folder() / "used"; }

// The name comes last because a folder's may hold any character.
std::string record_text(const UsedModel& model) { return model.identity + "\n" + model.name; }
fs::path record_path(const UsedModel& model) { return records_folder() / fingerprint(record_text(model)); }

}  // namespace

std::string ModelSource::name() const {
  if (preset != nullptr) return preset->name;
  if (repository.empty()) return folder.string();
  return std::string(hub_prefix) + repository + (revision == "main" ? "" : "@" + revision);
}

ModelSource parse_model_name(const std::string& name) {
  if (name.empty()) fail(ErrorCode::usage, "the model's name is empty");
  if (const auto preset = std::ranges::find(presets(), name, &Preset::name); preset != presets().end()) {
    return {.repository = preset->repository, .revision = preset->commit, .preset = &*preset};
  }
  if (name.starts_with(hub_prefix)) {
    const std::string rest = name.substr(hub_prefix.size());
    const std::size_t at = rest.find('@');
    ModelSource source{rest.substr(0, at), at == std::string::npos ? "main" : rest.substr(at + 1)};
    if (!net::is_repository(source.repository) || !net::is_inner_path(source.revision)) {
      fail(ErrorCode::usage, "{} is not of the form hf:OWNER/REPO or hf:OWNER/REPO@REVISION", name);
    }
    return source;
  }
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::absolute(name), error);
  if (error) fail(ErrorCode::not_found, "cannot open the model {}: {}", name, error.message());
  return {.folder = folder.has_filename() ? folder : folder.parent_path()};
}

void fail_with_remedy(const Error& error, const std::string& name) {
  if (error.code() != ErrorCode::bad_input || parse_model_name(name).repository.empty()) throw Error(error);
  fail(error.code(), "{}. To download the model again, first run: vidask models remove {}", error.what(), name);
}

std::vector<std::string> shard_names(const fs::path& index) {
  std::set<std::string> names;
  JsonView::read(index, [&](JsonView root) {
    root["weight_map"].for_each_member([&](std::string_view, JsonView shard) { names.emplace(shard.text()); });
  });
  if (names.empty()) fail(ErrorCode::bad_input, "{} lists no weights", index.string());
  return {names.begin(), names.end()};
}

std::vector<UsedModel> used_models() {
  std::vector<UsedModel> models;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(records_folder(), absent)) {
    if (!entry.is_regular_file(absent) || entry.path().has_extension()) continue;
    const std::string text = read_file(entry.path());
    const std::size_t line_end = text.find('\n');
    UsedModel model{text.substr(line_end + 1), text.substr(0, line_end)};
    if (record_path(model) == entry.path()) models.push_back(std::move(model));
  }
  std::ranges::sort(models, {}, [](const UsedModel& model) { return std::tie(model.name, model.identity); });
  return models;
}

void remember(const UsedModel& model) {
  std::error_code absent;
  if (!fs::exists(record_path(model), absent)) replace_file(record_path(model), record_text(model));
}

void forget(const UsedModel& model) {
  std::error_code absent;
  fs::remove(record_path(model), absent);
}

}  // namespace vidask::models
