#include <utility>

#include "base/error.h"
#include "store/file_identity.h"
#include "store/timeline_tables.h"
#include "store/track_rows.h"

namespace vidask::store {
namespace {

struct TrackInUse : std::exception {};

bool is_as_stamped(const PortableTimeline::File& file) {
  std::error_code ignored;
  return fs::is_regular_file(file.path, ignored) && stamp_of(file.path) == file.stamp;
}

}  // namespace

// One attempt, within one transaction.
class TimelineTables::Merger {
 public:
  Merger(Store& store, const PortableTimeline& timeline)
      : store_(store), database_(store.database_), timeline_(timeline) {}

  // Nothing, and no change, if another process is adding to awaited().
  std::optional<Change> attempt() try {
    database_.transaction([&] { merge(); });
    return is_new_ ? Change::added : has_gained_ ? Change::extended : Change::none;
  } catch (const TrackInUse&) {
    locks_.clear();
    return std::nullopt;
  }

  const Track& awaited() const { return awaited_; }

 private:
  void merge() {
    video_ = database_.integer("SELECT id FROM videos WHERE hash = ?", {timeline_.hash});
    is_new_ = video_ == 0;
    if (is_new_) {
      video_ = database_.integer(
          "INSERT INTO videos (hash, path, duration, streams) VALUES (?, ?, ?, ?) RETURNING id",
          {timeline_.hash, timeline_.path, timeline_.description.duration, timeline_.description.streams});
    }
    for (const PortableTimeline::File& file : timeline_.files) {
      // A path stays with the video that this store saw there, unless the file shows that it has changed since.
      database_.run(
          is_as_stamped(file) ? "REPLACE INTO files VALUES (?, ?, ?)" : "INSERT OR IGNORE INTO files VALUES (?, ?, ?)",
          {file.path, file.stamp, video_});
    }
    last_own_track_ = database_.integer("SELECT max(id) FROM tracks WHERE video = ?", {video_});
    for (const PortableTrack& track : timeline_.tracks) merge(track);
  }

  void merge(const PortableTrack& track) {
    Track own;
    database_.run("SELECT id, finished, until FROM tracks WHERE video = ? AND kind = ? AND recipe = ?",
                  {video_, track.kind, track.recipe},
                  [&](const Row& row) { own = {row.integer(0), row.integer(1) != 0, row.real(2)}; });
    if (own.id == 0) {
      if (has_own_reading_of(track)) return;
      own.id = database_.integer("INSERT INTO tracks (video, kind, recipe) VALUES (?, ?, ?) RETURNING id",
                                 {video_, track.kind, track.recipe});
      add_ordered_rows(own.id, track);
    } else if (!own.finished && (track.state.finished || track.state.until > own.until)) {
      clear_ordered_rows(own);
      add_ordered_rows(own.id, track);
    }
    add_keyed_rows(own.id, track);
  }

  // Each machine reads subtitles under a recipe of its own, and search takes the latest track of each origin.
  bool has_own_reading_of(const PortableTrack& track) {
    return !track.state.origin.empty() &&
           database_.integer("SELECT count(*) FROM tracks WHERE video = ? AND kind = ? AND origin = ? AND id <= ?",
                             {video_, track.kind, track.state.origin, last_own_track_}) > 0;
  }

  void clear_ordered_rows(const Track& own) {
    // Waiting here would keep the lock's holder from writing.
    if (own.id <= last_own_track_) {
      awaited_ = own;
      locks_.push_back(store_.lock(own, [] { throw TrackInUse(); }));
    }
    database_.run("DELETE FROM segments WHERE track = ?", {own.id});
    database_.run("DELETE FROM moments WHERE track = ?", {own.id});
    database_.run("UPDATE search_states SET changes = changes + 1 WHERE video = ?", {video_});
  }

  void add_ordered_rows(std::int64_t id, const PortableTrack& track) {
    Track state = track.state;
    state.id = id;
    store_.update(state);
    store_.add_damage(state, track.damage);
    append(database_, state, track.segments);
    append(database_, state, track.moments);
    has_gained_ |= state.finished || state.until > 0;
  }

  void add_keyed_rows(std::int64_t id, const PortableTrack& track) {
    const std::int64_t changes = database_.integer("SELECT total_changes()");
    for (const auto& [frames, text] : track.captions) store_.add_caption({id}, frames, text);
    if (!track.vectors.empty()) check_length(id, track.vectors.front().second);
    append(database_, {id}, track.vectors);
    has_gained_ |= database_.integer("SELECT total_changes()") > changes;
  }

  void check_length(std::int64_t id, const std::vector<float>& vector) {
    const std::int64_t bytes = database_.integer("SELECT length(vector) FROM vectors WHERE track = ? LIMIT 1", {id});
    if (bytes != 0 && bytes != std::ssize(blob_of(vector))) {
      fail(ErrorCode::bad_input, "its vectors differ in length from those that the store has of the same model");
    }
  }

  Store& store_;
  Database& database_;
  const PortableTimeline& timeline_;
  std::vector<std::unique_ptr<FileLock>> locks_;  // Held until after the commit.
  Track awaited_;
  std::int64_t video_ = 0;
  std::int64_t last_own_track_ = 0;
  bool is_new_ = false;
  bool has_gained_ = false;
};

TimelineTables::Change TimelineTables::merge(const PortableTimeline& timeline, const Observer& observer) {
  std::optional<Change> change;
  for (bool warned = false; !change;) {
    Merger merger(store_, timeline);
    change = merger.attempt();
    if (change) break;
    if (!std::exchange(warned, true)) observer.warn("waiting for another process that is working on " + timeline.path);
    store_.lock(merger.awaited(), [&] { observer.throw_if_cancelled(); });
  }
  const bool has_no_file =
      database_.integer("SELECT count(*) FROM videos JOIN files ON video = id WHERE hash = ?", {timeline.hash}) == 0;
  if (has_no_file && !timeline.files.empty()) {
    observer.warn("the store knows another video as " + timeline.path + "; index the imported one's file to search it");
  }
  return add_images(timeline) && change == Change::none ? Change::extended : *change;
}

bool TimelineTables::add_images(const PortableTimeline& timeline) {
  bool has_added = false;
  for (const PortableTrack& track : timeline.tracks) {
    if (track.images.empty()) continue;
    const std::int64_t id = database_.integer(
        "SELECT tracks.id FROM videos JOIN tracks ON video = videos.id WHERE hash = ? AND kind = ? AND recipe = ?",
        {timeline.hash, track.kind, track.recipe});
    for (const auto& [time, bytes] : track.images) {
      if (database_.integer("SELECT count(*) FROM images WHERE track = ? AND time = ?", {id, time}) > 0) continue;
      store_.add_image({id}, time, bytes);
      has_added = true;
    }
  }
  return has_added;
}

}  // namespace vidask::store
