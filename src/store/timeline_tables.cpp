#include "store/timeline_tables.h"

#include "store/file_identity.h"

namespace vidask::store {
namespace {

// Looking a track up makes it, so many hold nothing.
bool is_blank(const PortableTrack& track) {
  return !track.state.finished && track.state.until == 0 && track.segments.empty() && track.moments.empty() &&
         track.captions.empty() && track.vectors.empty() && track.images.empty();
}

}  // namespace

std::int64_t TimelineTables::video_after(std::int64_t id) {
  return database_.integer("SELECT min(id) FROM videos WHERE id > ?", {id});
}

std::int64_t TimelineTables::video_last_at(const fs::path& file) {
  return database_.integer("SELECT video FROM files WHERE path = ?", {full_name(file)});
}

std::int64_t TimelineTables::video_in(const fs::path& file, const Observer& observer) {
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return video_last_at(file);
  if (const std::optional<Video> known = store_.find(file)) return known->id;
  return database_.integer("SELECT id FROM videos WHERE hash = ?", {content_hash(file, observer)});
}

std::optional<PortableTimeline> TimelineTables::read(std::int64_t video, bool with_images) {
  std::optional<PortableTimeline> found;
  // While this statement is at its row, the others see the store as it does, whatever another process writes.
  database_.run("SELECT hash, path, duration, streams FROM videos WHERE id = ?", {video}, [&](const Row& head) {
    PortableTimeline& timeline = found.emplace(head.text(0), head.text(1), Description{head.real(2), head.text(3)});
    database_.run("SELECT path, stamp FROM files WHERE video = ? ORDER BY path", {video},
                  [&](const Row& row) { timeline.files.push_back({row.text(0), row.text(1)}); });
    database_.run(
        "SELECT kind, recipe, id, finished, until, cut_short, origin, language FROM tracks WHERE video = ? ORDER BY id",
        {video}, [&](const Row& row) {
          PortableTrack track{
              row.text(0),
              row.text(1),
              {row.integer(2), row.integer(3) != 0, row.real(4), row.integer(5) != 0, row.text(6), row.text(7)}};
          read_rows(track, with_images);
          if (!is_blank(track)) timeline.tracks.push_back(std::move(track));
        });
  });
  return found;
}

void TimelineTables::read_rows(PortableTrack& track, bool with_images) {
  const std::int64_t id = track.state.id;
  track.damage = store_.damage(track.state);
  track.segments = store_.segments(track.state);
  track.moments = store_.moments(track.state);
  database_.run("SELECT frames, text FROM captions WHERE track = ? ORDER BY frames", {id},
                [&](const Row& row) { track.captions.push_back({row.numbers<double>(0), row.text(1)}); });
  database_.run("SELECT key, vector FROM vectors WHERE track = ? ORDER BY key", {id},
                [&](const Row& row) { track.vectors.emplace_back(row.text(0), row.numbers<float>(1)); });
  if (!with_images) return;
  database_.run("SELECT time, bytes FROM images JOIN image_bytes ON image = id WHERE track = ? ORDER BY time", {id},
                [&](const Row& row) { track.images.push_back({row.real(0), row.text(1)}); });
}

}  // namespace vidask::store
