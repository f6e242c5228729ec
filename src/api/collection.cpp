#include "api/collection.h"

#include <ranges>

#include "api/inputs.h"
#include "formats/hash.h"
#include "library/search/search_index.h"
#include "media/subtitle_tracks.h"
#include "store/file_identity.h"
#include "timeline/fail_alone.h"

namespace vidask::api {
namespace {

std::string stamp_if_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) ? path.filename().string() + '/' + store::stamp_of(path) + '/' : "";
}

}  // namespace

IndexMarks::IndexMarks(const timeline::Context& context)
    : store_(context.store),
      settings_(library::encoder_of(context) + stamp_if_file(context.settings.speech.subtitle_track)) {
  Settings settings = context.settings;
  for (const Option& option : index_options(settings)) settings_ += '\n' + option.name + '=' + option.default_text;
}

// It covers all of the folder's subtitle files, because finding each video's own would read the folder for each.
const std::string& IndexMarks::mark_in(const fs::path& folder) {
  std::string& mark = marks_[folder];
  if (!mark.empty()) return mark;
  std::set<std::string> stamps;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    if (media::has_subtitle_extension(file)) stamps.insert(stamp_if_file(file));
  }
  std::string all = settings_;
  for (const std::string& stamp : stamps) all += stamp;
  return mark = fingerprint(all);
}

void IndexMarks::set(const timeline::Video& video) {
  store::SearchTables(store_).mark_indexed(video.stored.id, mark_in(video.path.parent_path()));
}

bool IndexMarks::has(const timeline::Video& video) {
  return store::SearchTables(store_).is_marked(video.stored.id, mark_in(video.path.parent_path()));
}

void make_searchable(const timeline::Context& context, const timeline::Video& video, bool is_whole, IndexMarks& marks) {
  if (context.settings.services.dry_run) return;
  library::update_index(context, video.stored.id);
  if (is_whole) marks.set(video);
}

std::set<std::int64_t> Collection::ids() const {
  const auto keys = std::views::keys(paths);
  return {keys.begin(), keys.end()};
}

Collection collect(Engine& engine, const timeline::Context& context, const std::vector<fs::path>& paths) {
  Collection collection;
  IndexMarks marks(context);
  std::vector<fs::path> unmarked;
  for (const Input& input : find_inputs(paths, has_media_extension, context.observer)) {
    std::optional<timeline::Video> video;
    // A file that cannot be opened is left for indexing to report.
    if (input.problem.empty()) timeline::fail_alone([&] { video = open_video(context, input.path); });
    if (video && marks.has(*video)) {
      collection.paths.emplace(video->stored.id, input.path);
    } else if (input.problem.empty()) {
      unmarked.push_back(input.path);
    } else {
      collection.problems.push_back({input.path, Status::failed, input.problem});
    }
  }
  if (unmarked.empty()) return collection;

  for (const IndexedVideo& indexed : engine.index(unmarked, context.settings, context.observer)) {
    for (const ModelUsage& entry : indexed.usage) add_usage(collection.usage, entry);
    const Outcome& outcome = indexed.outcome;
    if (outcome.status != Status::ok) collection.problems.push_back(outcome);
    if (outcome.status != Status::failed) {
      collection.paths.emplace(open_video(context, outcome.path).stored.id, outcome.path);
    }
  }
  return collection;
}

}  // namespace vidask::api
