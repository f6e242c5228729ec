#pragma once

#include <optional>

#include "store/portable.h"

namespace vidask::store {

// Takes whole videos out of a store, and puts them into another.
class TimelineTables {
 public:
  enum class Change { none, extended, added };

  explicit TimelineTables(Store& store) : store_(store), database_(store.database_) {}

  // Each gives a video's id, or 0 for none.
  std::int64_t video_after(std::int64_t id);
  std::int64_t video_last_at(const fs::path& file);
  // Reads a file that is new or changed.
  std::int64_t video_in(const fs::path& file, const Observer& observer);

  // As it was at one instant. Nothing if it has been removed.
  std::optional<PortableTimeline> read(std::int64_t video, bool with_images);
  // All or nothing, apart from the images, which are a cache. Of two versions of a track the further is kept, and the
  // store's own if they reach equally far. Waits for a process that is adding to a track which must be replaced.
  Change merge(const PortableTimeline& timeline, const Observer& observer);

 private:
  class Merger;

  void read_rows(PortableTrack& track, bool with_images);
  bool add_images(const PortableTimeline& timeline);

  Store& store_;
  Database& database_;
};

}  // namespace vidask::store
