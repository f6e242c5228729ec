#include "store/store.h"

#include <system_error>

#include "base/error.h"
#include "store/file_identity.h"
#include "store/schema.h"
#include "store/track_rows.h"

namespace vidask::store {
namespace {

fs::path prepare_folder(const fs::path& folder) {
  std::error_code error;
  // Transcripts and captions are as private as the videos.
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (!fs::is_directory(folder)) {
    fail(ErrorCode::io, "cannot make the store's folder {}: {}", folder.string(), error.message());
  }
  return folder;
}

std::string_view name_of(Track::Kind kind) {
  constexpr std::array names = {"shots",         "plan",         "captions", "speech",
                                "frame_vectors", "text_vectors", "images",   "screen_text"};
  return names.at(std::to_underlying(kind));
}

std::string hash_if_unchanged(const fs::path& file, const std::string& stamp, const Observer& observer) {
  std::string hash = content_hash(file, observer);
  if (stamp_of(file) != stamp) fail(ErrorCode::io, "{} changed while it was being read", file.string());
  return hash;
}

}  // namespace

Store::Store(const fs::path& folder, std::int64_t image_cache_bytes, std::int64_t reply_cache_bytes)
    : folder_(prepare_folder(folder)),
      image_cache_bytes_(image_cache_bytes),
      reply_cache_bytes_(reply_cache_bytes),
      database_(folder_ / "timelines.sqlite", migrations) {}

void Store::forget_placeholders() {
  placeholder_captions_.clear();
  placeholder_replies_.clear();
}

std::vector<Video> Store::select_videos(const char* sql, Values values) {
  std::vector<Video> found;
  database_.run(sql, values, [&](const Row& row) {
    found.push_back({row.integer(0), row.text(1), row.text(2), {row.real(3), row.text(4)}});
  });
  return found;
}

std::optional<Video> Store::find(const fs::path& file) {
  const std::vector<Video> found =
      select_videos("SELECT * FROM videos WHERE id = (SELECT video FROM files WHERE path = ? AND stamp = ?)",
                    {full_name(file), stamp_of(file)});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

Video Store::identify(const fs::path& file, const std::function<Description()>& describe, const Observer& observer) {
  if (const std::optional<Video> known = find(file)) return *known;

  const std::string stamp = stamp_of(file);
  const Description description = describe();
  const std::string hash = hash_if_unchanged(file, stamp, observer);
  const std::optional<Video> known = is_read_only() ? with_hash(hash) : std::nullopt;
  return known ? *known : note(file, stamp, hash, description);
}

std::optional<Video> Store::recognise(const fs::path& file, const Observer& observer) {
  const std::string stamp = stamp_of(file);
  const std::optional<Video> known = with_hash(hash_if_unchanged(file, stamp, observer));
  return known.transform([&](const Video& video) { return note(file, stamp, video.hash, video.description); });
}

std::optional<Video> Store::with_hash(const std::string& hash) {
  const std::vector<Video> found = select_videos("SELECT * FROM videos WHERE hash = ?", {hash});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

Video Store::note(const fs::path& file, const std::string& stamp, const std::string& hash,
                  const Description& description) {
  const std::string path = full_name(file);
  std::vector<Video> found;
  database_.transaction([&] {
    found = select_videos(
        "INSERT INTO videos (hash, path, duration, streams) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (hash) DO UPDATE SET path = ?2, duration = ?3, streams = ?4 RETURNING *",
        {hash, path, description.duration, description.streams});
    database_.run("REPLACE INTO files VALUES (?, ?, ?)", {path, stamp, found.front().id});
  });
  return found.front();
}

std::vector<Video> Store::videos() { return select_videos("SELECT * FROM videos ORDER BY path, id", {}); }

std::vector<Video> Store::videos_at(const fs::path& file, const Observer& observer) {
  const std::string path = full_name(file);
  std::error_code ignored;
  const bool must_read =
      fs::is_regular_file(file, ignored) &&
      database_.integer("SELECT count(*) FROM files WHERE path = ? AND stamp = ?", {path, stamp_of(file)}) == 0;
  const std::string hash = must_read ? content_hash(file, observer) : "no hash";
  return select_videos(
      "SELECT * FROM videos WHERE path = ?1 OR hash = ?2 OR id = (SELECT video FROM files WHERE path = ?1)",
      {path, hash});
}

std::vector<Video> Store::videos_under(const fs::path& folder) {
  const std::string prefix = fs::path(full_name(folder)) / "";
  return select_videos(
      "SELECT id, hash, min(seen.path) AS first, duration, streams "
      "FROM (SELECT video, path FROM files UNION ALL SELECT id, path FROM videos) AS seen JOIN videos ON id = video "
      "WHERE instr(seen.path, ?) = 1 GROUP BY id ORDER BY first, id",
      {prefix});
}

void Store::remove(const Video& video) {
  // Forgotten text must not linger in the file's free pages or in its log.
  database_.run("PRAGMA secure_delete = ON");
  database_.run("DELETE FROM videos WHERE id = ?", {video.id});
  database_.run("PRAGMA incremental_vacuum");
  database_.run("PRAGMA wal_checkpoint(TRUNCATE)");
}

Store::Totals Store::totals(const Video& video) {
  return {
      database_.integer("SELECT count(*) FROM tracks JOIN captions ON track = tracks.id WHERE video = ?", {video.id}),
      database_.integer("SELECT count(*) FROM tracks JOIN segments ON track = tracks.id WHERE video = ? AND kind = ?",
                        {video.id, name_of(Track::Kind::speech)}),
      database_.integer("SELECT sum(size) FROM tracks JOIN images ON track = tracks.id WHERE video = ?", {video.id})};
}

Track Store::track(const Video& video, Track::Kind kind, std::string_view recipe) {
  Track track;
  const auto look_up = [&] {
    database_.run(
        "SELECT id, finished, until, cut_short, origin, language FROM tracks WHERE video = ? AND kind = ? AND recipe = "
        "?",
        {video.id, name_of(kind), recipe}, [&](const Row& row) {
          track = {row.integer(0), row.integer(1) != 0, row.real(2), row.integer(3) != 0, row.text(4), row.text(5)};
        });
  };
  look_up();
  if (track.id == 0) {
    database_.run("INSERT OR IGNORE INTO tracks (video, kind, recipe) VALUES (?, ?, ?)",
                  {video.id, name_of(kind), recipe});
    look_up();
  }
  return track;
}

std::unique_ptr<FileLock> Store::lock(const Track& track, const std::function<void()>& while_waiting) const {
  return std::make_unique<FileLock>(folder_ / "locks" / std::to_string(track.id), while_waiting);
}

void Store::update(const Track& track) {
  database_.run("UPDATE tracks SET finished = ?, until = ?, cut_short = ?, origin = ?, language = ? WHERE id = ?",
                {std::int64_t{track.finished}, track.until, std::int64_t{track.cut_short}, track.origin, track.language,
                 track.id});
}

void Store::save(const Track& track, const std::vector<Segment>& segments) {
  database_.transaction([&] {
    update(track);
    append(database_, track, segments);
  });
}

void Store::save_moments(const Track& track, const std::vector<Moment>& moments) {
  database_.transaction([&] {
    update(track);
    append(database_, track, moments);
  });
}

std::vector<Segment> Store::segments(const Track& track) {
  std::vector<Segment> found;
  database_.run("SELECT start, end, text FROM segments WHERE track = ? ORDER BY rowid", {track.id},
                [&](const Row& row) { found.push_back({row.real(0), row.real(1), row.text(2)}); });
  return found;
}

std::vector<Moment> Store::moments(const Track& track) {
  std::vector<Moment> found;
  database_.run("SELECT start, end, frames, opens_shot FROM moments WHERE track = ? ORDER BY rowid", {track.id},
                [&](const Row& row) {
                  found.push_back({{row.real(0), row.real(1)}, row.numbers<double>(2), row.integer(3) != 0});
                });
  return found;
}

void Store::add_damage(const Track& track, const std::vector<TimeSpan>& spans) {
  for (const TimeSpan& span : spans) {
    database_.run("INSERT OR IGNORE INTO damage VALUES (?, ?, ?)", {track.id, span.start, span.end});
  }
}

std::vector<TimeSpan> Store::damage(const Track& track) {
  std::vector<TimeSpan> found;
  database_.run("SELECT start, end FROM damage WHERE track = ? ORDER BY start", {track.id},
                [&](const Row& row) { found.push_back({row.real(0), row.real(1)}); });
  return found;
}

void Store::add_caption(const Track& track, const std::vector<double>& frames, std::string_view text) {
  if (is_dry_run_) return void(placeholder_captions_.emplace(std::pair(track.id, frames), text));
  database_.run("INSERT OR IGNORE INTO captions VALUES (?, ?, ?)", {track.id, blob_of(frames), text});
}

std::optional<std::string> Store::caption(const Track& track, const std::vector<double>& frames) {
  const auto held = placeholder_captions_.find({track.id, frames});
  if (held != placeholder_captions_.end()) return held->second;
  std::optional<std::string> text;
  database_.run("SELECT text FROM captions WHERE track = ? AND frames = ?", {track.id, blob_of(frames)},
                [&](const Row& row) { text = row.text(0); });
  return text;
}

void Store::add_vectors(const Track& track, const std::vector<KeyedVector>& vectors) {
  database_.transaction([&] { append(database_, track, vectors); });
}

std::vector<float> Store::vector(const Track& track, std::string_view key) {
  std::vector<float> numbers;
  database_.run("SELECT vector FROM vectors WHERE track = ? AND key = ?", {track.id, key},
                [&](const Row& row) { numbers = row.numbers<float>(0); });
  return numbers;
}

void Store::add_image(const Track& track, double time, std::string_view bytes) {
  if (is_dry_run_ || std::ssize(bytes) > image_cache_bytes_) return;
  database_.transaction([&] {
    database_.run("DELETE FROM images WHERE track = ? AND time = ?", {track.id, time});
    std::int64_t excess = database_.integer("SELECT size FROM image_total") + std::ssize(bytes) - image_cache_bytes_;
    while (excess > 0) {
      excess -= database_.integer(
          "DELETE FROM images WHERE id = (SELECT id FROM images ORDER BY used LIMIT 1) RETURNING size");
    }
    const std::int64_t id = database_.integer(
        "INSERT INTO images (track, time, size, used) "
        "VALUES (?, ?, ?, 1 + ifnull((SELECT max(used) FROM images), 0)) RETURNING id",
        {track.id, time, std::int64_t{std::ssize(bytes)}});
    database_.run("INSERT INTO image_bytes VALUES (?, ?)", {id, std::as_bytes(std::span(bytes))});
  });
}

std::optional<std::string> Store::image(const Track& track, double time) {
  std::optional<std::string> bytes;
  database_.run("SELECT bytes FROM images JOIN image_bytes ON image = id WHERE track = ? AND time = ?",
                {track.id, time}, [&](const Row& row) { bytes = row.text(0); });
  if (bytes) {
    database_.run("UPDATE images SET used = 1 + (SELECT max(used) FROM images) WHERE track = ? AND time = ?",
                  {track.id, time});
  }
  return bytes;
}

}  // namespace vidask::store
