#include <unistd.h>

#include <ranges>
#include <set>

#include "api/engine_state.h"
#include "api/inputs.h"
#include "base/formatted.h"
#include "library/downloads.h"
#include "models/catalog.h"
#include "models/diagnostics.h"
#include "store/file_identity.h"
#include "store/search_tables.h"

namespace vidask {
namespace {

ModelInfo info_of(const models::CatalogEntry& entry) {
  return {entry.name,
          entry.identity,
          entry.role ? std::string(models::role_name(*entry.role)) : "",
          entry.is_default,
          entry.is_present,
          entry.total_bytes,
          entry.downloaded_bytes,
          entry.packed_bytes};
}

std::vector<ModelInfo> default_models() {
  std::vector<ModelInfo> all = list_models();
  std::erase_if(all, [](const ModelInfo& model) { return !model.is_default; });
  return all;
}

// Whether `folder` could be written to, once it has been made.
bool is_writable(fs::path folder) {
  std::error_code ignored;
  folder = fs::absolute(folder, ignored);
  while (!fs::exists(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
  return fs::is_directory(folder, ignored) && ::access(folder.c_str(), W_OK) == 0;
}

std::vector<store::Video> videos_named(const fs::path& path, store::Store& store, const Observer& observer) {
  std::vector<store::Video> videos = store.videos_under(path);
  if (!is_folder(path)) return videos.empty() ? store.videos_at(path, observer) : videos;
  // What a link in the folder leads to is stored under its own path.
  const std::string inside = fs::path(store::full_name(path)) / "";
  std::set<std::int64_t> ids(std::from_range, videos | std::views::transform(&store::Video::id));
  for (const fs::path& file : api::usable(api::find_inputs({path}, api::has_media_extension, observer))) {
    if (store::full_name(file).starts_with(inside)) continue;
    for (const store::Video& video : store.videos_at(file, observer)) {
      if (ids.insert(video.id).second) videos.push_back(video);
    }
  }
  return videos;
}

}  // namespace

std::string_view version() { return VIDASK_VERSION; }

std::vector<StoredVideo> Engine::list() {
  std::vector<StoredVideo> videos;
  store::Store& store = state_->store_to_read();
  for (const store::Video& video : store.videos()) {
    const store::Store::Totals totals = store.totals(video);
    std::error_code ignored;
    Path path = video.path;
    if (!fs::exists(path, ignored)) {
      const store::SearchTables::Place copy = store::SearchTables(store).place_of(video.id);
      if (copy.state != store::SearchTables::Place::State::missing) path = copy.path;
    }
    videos.push_back({path, video.hash, fs::exists(path, ignored), video.description.duration, totals.captions,
                      totals.speech_segments, totals.image_bytes});
  }
  return videos;
}

std::vector<Outcome> Engine::remove(const std::vector<Path>& paths, const Observer& observer) {
  api::check_paths(paths);
  store::Store& store = state_->store();
  std::vector<Outcome> outcomes;
  const library::Downloads downloads(state_->store_folder());
  for (const Path& name : paths) {
    const Path path = downloads.find(name).value_or(name);
    const std::vector<store::Video> videos = videos_named(path, store, observer);
    if (videos.empty()) {
      outcomes.push_back(path != name
                             ? Outcome{path}
                             : Outcome{path, Status::failed, formatted("nothing is stored for {}", path.string())});
    }
    downloads.discard(path);
    for (const store::Video& video : videos) {
      store.remove(video);
      downloads.discard(video.path);
      outcomes.push_back({video.path});
    }
  }
  return outcomes;
}

Diagnosis Engine::doctor() {
  const models::KernelReport kernels = models::describe_kernels();
  Diagnosis diagnosis{kernels.cpu,           kernels.cpu_features, kernels.vector_target,  kernels.integer_product,
                      kernels.float_product, state_->threads(),    state_->store_folder(), cache_folder(),
                      default_models()};
  for (const Path& folder : {diagnosis.store, diagnosis.cache}) {
    if (!is_writable(folder)) diagnosis.problems.push_back(formatted("cannot write to {}", folder.string()));
  }
  try {
    std::error_code ignored;
    if (fs::is_directory(diagnosis.store, ignored)) state_->store();
  } catch (const Error& error) {
    diagnosis.problems.emplace_back(error.what());
  }
  return diagnosis;
}

std::vector<ModelInfo> list_models() {
  std::vector<ModelInfo> all;
  for (const models::CatalogEntry& entry : models::list_models()) all.push_back(info_of(entry));
  return all;
}

std::vector<ModelInfo> fetch_models(std::vector<std::string> names, const Observer& observer) {
  if (names.empty()) {
    for (const ModelInfo& model : default_models()) names.push_back(model.name);
  }
  std::vector<ModelInfo> fetched;
  fetched.reserve(names.size());
  for (const std::string& name : names) fetched.push_back(info_of(models::fetch_model(name, observer)));
  return fetched;
}

RemovedModel remove_model(const std::string& name) { return {name, models::remove_model(name)}; }

}  // namespace vidask
