#pragma once

#include <array>
#include <string_view>

#include "store/database.h"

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
)",
                                                                    R"(
  -- The search index, which is derived from the tables above. A video's is out of date unless searched = changes.
  CREATE TABLE search_states (
    video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
    changes INTEGER NOT NULL DEFAULT 1,
    searched INTEGER NOT NULL DEFAULT 0,
    encoder TEXT NOT NULL DEFAULT '',
    passages INTEGER NOT NULL DEFAULT 0,
    indexed_with TEXT NOT NULL DEFAULT '');
  INSERT INTO search_states (video) SELECT id FROM videos;
  CREATE TRIGGER caption_added AFTER INSERT ON captions BEGIN
    INSERT INTO search_states (video) SELECT video FROM tracks WHERE id = new.track
      ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;
  CREATE TRIGGER moment_added AFTER INSERT ON moments BEGIN
    UPDATE search_states SET changes = changes + 1 WHERE video = (SELECT video FROM tracks WHERE id = new.track);
  END;
  CREATE TRIGGER segment_added AFTER INSERT ON segments WHEN new.text != '' BEGIN
    INSERT INTO search_states (video) SELECT video FROM tracks WHERE id = new.track
      ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;

  -- An id is the video's times 2^24, plus the passage's place in that video's signs.
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    start REAL NOT NULL,
    end REAL NOT NULL,
    source INTEGER NOT NULL,
    text TEXT NOT NULL,
    words TEXT,
    vector BLOB NOT NULL);
  CREATE TABLE passage_signs (
    video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
    signs BLOB NOT NULL);
  CREATE VIRTUAL TABLE passage_words USING fts5 (
    words, content = '', columnsize = 0, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'");
  INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', 1);
  CREATE TRIGGER signs_removed AFTER DELETE ON passage_signs BEGIN
    DELETE FROM passages WHERE id >= old.video << 24 AND id < (old.video + 1) << 24;
  END;
  CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO passage_words (passage_words, rowid, words) VALUES ('delete', old.id, ifnull(old.words, old.text));
  END;
)",
                                                                    R"(
  -- One row: the sum of the images' sizes.
  CREATE TABLE image_total AS SELECT ifnull(sum(size), 0) AS size FROM images;
  CREATE TRIGGER image_added AFTER INSERT ON images BEGIN
    UPDATE image_total SET size = size + new.size;
  END;
  CREATE TRIGGER image_removed AFTER DELETE ON images BEGIN
    UPDATE image_total SET size = size - old.size;
  END;
)",
                                                                    R"(
  -- The reply cache. `end` is the bytes written up to this row, so the oldest are found without adding sizes up.
  CREATE TABLE replies (
    end INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL,
    reply TEXT NOT NULL);
  CREATE TRIGGER video_removed AFTER DELETE ON videos BEGIN
    DELETE FROM replies WHERE instr(subject, old.hash) > 0;
  END;
)"});

}  // namespace vidask::store
