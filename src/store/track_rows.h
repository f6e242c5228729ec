#pragma once

#include "store/store.h"

// Each adds rows to a track, within the caller's transaction.
namespace vidask::store {

inline void append(Database& database, const Track& track, const std::vector<Segment>& segments) {
  for (const Segment& segment : segments) {
    database.run("INSERT INTO segments VALUES (?, ?, ?, ?)", {track.id, segment.start, segment.end, segment.text});
  }
}

inline void append(Database& database, const Track& track, const std::vector<Moment>& moments) {
  for (const Moment& moment : moments) {
    database.run(
        "INSERT INTO moments VALUES (?, ?, ?, ?, ?)",
        {track.id, moment.span.start, moment.span.end, blob_of(moment.frames), std::int64_t{moment.opens_shot}});
  }
}

inline void append(Database& database, const Track& track, const std::vector<KeyedVector>& vectors) {
  for (const auto& [key, numbers] : vectors) {
    database.run("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", {track.id, key, blob_of(numbers)});
  }
}

}  // namespace vidask::store
