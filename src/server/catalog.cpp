#include "server/catalog.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "formats/hash.h"

namespace vidask::server {
namespace {

using State = LibraryVideo::State;

LibraryVideo new_entry(const fs::path& file, const fs::path& name, bool is_upload) {
  return {Catalog::id_of(file), name.string(), file, is_upload, version_of(file)};
}

void note(LibraryVideo& video, const std::optional<Overview>& overview) {
  constexpr std::array by_status = {State::indexed, State::partial, State::failed};
  video.state = overview ? by_status.at(std::to_underlying(overview->outcome.status)) : State::not_indexed;
  video.problem = overview ? overview->outcome.problem : "";
  video.shots = overview ? static_cast<int>(overview->shots.size()) : 0;
  video.complexity = overview && overview->complexity ? std::optional(overview->complexity->value) : std::nullopt;
}

}  // namespace

Catalog::Catalog(EngineOptions engine, Settings settings, std::vector<fs::path> folders, fs::path uploads)
    : engine_options_(std::move(engine)),
      settings_(std::move(settings)),
      folders_(std::move(folders)),
      uploads_(std::move(uploads)) {
  for (fs::path& folder : folders_) {
    if (!fs::exists(folder)) fail(ErrorCode::not_found, "{} does not exist", folder.string());
    folder = fs::canonical(folder);
  }
  scan({});
  if (by_id_.size() > max_videos)
    fail(ErrorCode::limit, "the folders hold {} videos; the limit is {}", by_id_.size(), max_videos);
  thread_ = std::jthread([this](const std::stop_token& stop) { keep_up(stop); });
}

std::string Catalog::id_of(const fs::path& path) { return fingerprint(path.native()).substr(0, 16); }

std::vector<LibraryVideo> Catalog::videos() {
  std::unique_lock lock(mutex_);
  auto videos = std::views::values(by_id_) | std::ranges::to<std::vector>();
  lock.unlock();
  std::ranges::sort(videos,
                    [](const auto& a, const auto& b) { return ::strverscmp(a.name.c_str(), b.name.c_str()) < 0; });
  return videos;
}

std::optional<LibraryVideo> Catalog::look_up(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? std::nullopt : std::optional(found->second);
}

LibraryVideo Catalog::find(const std::string& id) {
  std::optional<LibraryVideo> video = look_up(id);
  if (!video) fail(ErrorCode::not_found, "the library has no video with the id '{}'", id);
  return *std::move(video);
}

std::uint64_t Catalog::version() {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= next_look_) {
    must_look_ = true;
    woken_.notify_one();
  }
  return version_;
}

LibraryVideo Catalog::add_upload(const Upload& upload) {
  LibraryVideo video = new_entry(upload.file, upload.file.filename(), true);
  video.media = upload.media;
  video.state = State::not_indexed;
  const std::scoped_lock lock(mutex_);
  video.revision = ++version_;
  LibraryVideo& entry = by_id_[video.id];
  if (entry.state == State::unread) entry = video;
  return entry;
}

void Catalog::remove(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  by_id_.erase(id);
  ++version_;
}

void Catalog::record(const LibraryVideo& video, const std::optional<Overview>& overview) {
  LibraryVideo noted = video;
  note(noted, overview);
  if (!noted.media && noted.state != State::failed) noted.media = playable(video.path);
  replace(std::move(noted), false);
}

void Catalog::replace(LibraryVideo video, bool if_unchanged) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(video.id);
  if (found == by_id_.end() || found->second.version != video.version) return;
  if (if_unchanged && found->second.revision != video.revision) return;
  video.revision = ++version_;
  found->second = std::move(video);
}

void Catalog::look_again(bool is_thorough) {
  const std::scoped_lock lock(mutex_);
  must_look_ = true;
  must_be_thorough_ |= is_thorough;
  woken_.notify_one();
}

void Catalog::scan(const Observer& observer) {
  const std::uint64_t began_at = version();
  std::map<std::string, LibraryVideo> found;
  const auto add = [&](LibraryVideo video) { found.try_emplace(video.id, video); };
  for (const fs::path& file : find_media(uploads_, observer)) add(new_entry(file, file.filename(), true));
  for (const fs::path& folder : folders_) {
    for (const fs::path& file : find_media(folder, observer)) {
      const bool shows_folder = folders_.size() > 1 || file == folder;
      add(new_entry(file, file.lexically_relative(shows_folder ? folder.parent_path() : folder), false));
    }
  }

  const std::scoped_lock lock(mutex_);
  // An upload may have come since the scan began.
  const auto is_gone = [&](const auto& entry) {
    return !found.contains(entry.first) && entry.second.revision <= began_at;
  };
  if (std::erase_if(by_id_, is_gone) > 0) ++version_;
  for (auto& [id, video] : found) {
    LibraryVideo& entry = by_id_[id];
    if (!entry.id.empty() && entry.version == video.version) continue;
    entry = std::move(video);
    entry.revision = ++version_;
  }
}

LibraryVideo Catalog::examine(Engine& engine, LibraryVideo video) {
  const auto before = std::tuple(video.state, video.shots, video.complexity);
  try {
    if (fs::is_directory(video.path)) fail(ErrorCode::io, "this folder cannot be read, and may hold videos");
    if (!video.media) video.media = playable(video.path);
    note(video, engine.stored_overview(video.path, settings_));
  } catch (const std::exception& failure) {
    // If it is the store or a model that failed, indexing will say so.
    video.state = video.media ? State::not_indexed : State::failed;
    video.problem = video.media ? "" : failure.what();
  }
  if (std::tuple(video.state, video.shots, video.complexity) != before) replace(video, true);
  return video;
}

void Catalog::examine_moved(Engine& engine, const std::map<fs::path, double>& durations, const Observer& observer) try {
  if (durations.empty()) return;
  for (const fs::path& file : engine.recognise_moved(durations, observer)) {
    if (std::optional<LibraryVideo> video = look_up(id_of(file))) examine(engine, *std::move(video));
  }
} catch (const std::exception&) {
  return;  // If the store has failed, indexing will say so.
}

void Catalog::keep_up(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  Engine engine(engine_options_);
  std::atomic<bool> is_stopping = false;
  const std::stop_callback on_stop(stop, [&] { is_stopping = true; });
  std::unique_lock lock(mutex_);
  while (woken_.wait(lock, stop, [this] { return must_look_; }) && !is_stopping) {
    must_look_ = false;
    next_look_ = Clock::time_point::max();
    const bool is_thorough = std::exchange(must_be_thorough_, false);
    lock.unlock();

    const Clock::time_point start = Clock::now();
    try {
      scan({.cancelled = &is_stopping});
    } catch (const Error&) {
      return;  // A folder that cannot be read is no error, so it was cancelled.
    }
    Clock::duration usual_cost = Clock::now() - start;
    std::map<fs::path, double> unknown;
    for (LibraryVideo& video : videos()) {
      if (is_stopping) return;
      const bool is_usual = video.state == State::not_indexed;
      const bool is_new = video.state == State::unread;
      const Clock::time_point before = Clock::now();
      if (is_usual || is_new || (is_thorough && video.has_timeline())) video = examine(engine, video);
      if (is_usual) usual_cost += Clock::now() - before;
      if (is_new && video.state == State::not_indexed && video.media) unknown[video.path] = video.media->duration;
    }
    examine_moved(engine, unknown, {.cancelled = &is_stopping});
    lock.lock();
    next_look_ = Clock::now() + std::max<Clock::duration>(2s, 50 * usual_cost);
  }
}

}  // namespace vidask::server
