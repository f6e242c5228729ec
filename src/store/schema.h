#pragma once

#include <array>
#include <string_view>

namespace vidask::store {

// Entry i takes a store from format i to format i + 1. A released entry is never edited: a change is a new entry.
inline constexpr auto migrations = std::to_array<std::string_view>({R"(
  CREATE TABLE videos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL,
    duration REAL NOT NULL,
    streams TEXT NOT NULL);
  CREATE TABLE files (
    path TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE);
  CREATE INDEX files_by_video ON files (video);

  CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
    kind TEXT NOT NULL,
    recipe TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    until REAL NOT NULL DEFAULT 0,
    cut_short INTEGER NOT NULL DEFAULT 0,
    origin TEXT NOT NULL DEFAULT '',
    language TEXT NOT NULL DEFAULT '',
    UNIQUE (video, kind, recipe));
  CREATE TABLE damage (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    UNIQUE (track, start, end));
  CREATE TABLE segments (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    text TEXT NOT NULL);
  CREATE INDEX segments_by_track ON segments (track);
  CREATE TABLE moments (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    frames BLOB NOT NULL,
    opens_shot INTEGER NOT NULL);
  CREATE INDEX moments_by_track ON moments (track);
  CREATE TABLE captions (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    frames BLOB NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (track, frames));
  CREATE TABLE vectors (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    key TEXT NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (track, key));

  CREATE TABLE images (
    id INTEGER PRIMARY KEY,
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    time REAL NOT NULL,
    size INTEGER NOT NULL,
    used INTEGER NOT NULL,
    UNIQUE (track, time));
  CREATE INDEX images_by_use ON images (used, size);
  -- Apart from their rows in images, so that marking one as used does not write it again.
  CREATE TABLE image_bytes (
    image INTEGER PRIMARY KEY REFERENCES images ON DELETE CASCADE,
    bytes BLOB NOT NULL);
)"});

}  // namespace vidask::store
