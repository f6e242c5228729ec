#include "store/search_tables.h"

#include "base/error.h"
#include "base/listing.h"
#include "store/file_identity.h"

namespace vidask::store {
namespace {

// Inside quotes, nothing is FTS5 syntax but the quote itself.
std::string all_of(std::span<const std::string> phrases) {
  std::string expression;
  for (const std::string& phrase : phrases) {
    expression += " \"";
    for (const char c : phrase) expression += c == '"' || c == '\0' ? ' ' : c;
    expression += '"';
  }
  return expression;
}

std::string json_list(std::span<const std::int64_t> ids) {
  std::string list;
  for (const std::int64_t id : ids) extend(list, ",", std::to_string(id));
  return '[' + list + ']';
}

Passage passage_in(const Row& row) {
  return {{row.real(0), row.real(1)}, static_cast<Passage::Source>(row.integer(2)), row.text(3)};
}

}  // namespace

bool SearchTables::has_videos() { return database_.integer("SELECT EXISTS (SELECT * FROM search_states)") != 0; }

std::vector<SearchState> SearchTables::states(std::string_view encoder) {
  std::vector<SearchState> found;
  database_.run(
      "SELECT video, passages, searched = changes AND encoder = ?, video IN (SELECT video FROM files) "
      "FROM search_states ORDER BY video",
      {encoder}, [&](const Row& row) {
        found.push_back({row.integer(0), row.integer(1), row.integer(2) != 0, row.integer(3) != 0});
      });
  return found;
}

bool SearchTables::is_current(std::int64_t video, std::string_view encoder) {
  return database_.integer("SELECT searched != changes OR encoder != ? FROM search_states WHERE video = ?",
                           {encoder, video}) == 0;
}

Video SearchTables::video(std::int64_t id) {
  const std::vector<Video> found = store_.select_videos("SELECT * FROM videos WHERE id = ?", {id});
  if (found.empty()) fail(ErrorCode::not_found, "a video was removed from the store while it was being searched");
  return found.front();
}

std::vector<Passage> SearchTables::passages_in_tracks(std::int64_t video) {
  std::vector<Passage> found;
  const auto take = [&](const Row& row) { found.push_back(passage_in(row)); };
  // Of the plans that share a caption, the one with the shortest moment places it best. SQLite takes the other
  // columns from the row that has the minimum.
  database_.run(
      "SELECT start, end, 0, text, min(end - start) FROM tracks AS plan "
      "CROSS JOIN moments ON moments.track = plan.id "
      "CROSS JOIN tracks AS written ON written.video = ?1 AND written.kind = 'captions' "
      "CROSS JOIN captions ON captions.track = written.id AND captions.frames = moments.frames "
      "WHERE plan.video = ?1 GROUP BY captions.rowid",
      {video}, take);
  // Subtitles that were edited and read again replace what was read before.
  database_.run(
      "SELECT start, end, iif(kind = 'speech', 1, 2), text FROM tracks CROSS JOIN segments ON track = id "
      "WHERE video = ?1 AND kind IN ('speech', 'screen_text') AND text != '' AND (origin = '' OR id IN "
      "(SELECT max(id) FROM tracks WHERE video = ?1 GROUP BY kind, origin))",
      {video}, take);
  return found;
}

std::vector<IndexedPassage> SearchTables::select_passages(const char* sql, Values values) {
  std::vector<IndexedPassage> found;
  database_.run(sql, values, [&](const Row& row) {
    found.push_back({passage_in(row), row.integer(4), row.numbers<std::int8_t>(5)});
  });
  return found;
}

void SearchTables::update(std::int64_t video, std::string_view encoder, const Plan& plan, const Observer& observer) {
  // The plan may run a model, which is too long for a transaction.
  const FileLock lock(store_.folder_ / "locks" / "search", [&] { observer.throw_if_cancelled(); });
  if (is_current(video, encoder)) return;
  const std::int64_t changes = database_.integer("SELECT changes FROM search_states WHERE video = ?", {video});
  const bool keeps = database_.integer("SELECT encoder = ? FROM search_states WHERE video = ?", {encoder, video}) != 0;
  std::vector<IndexedPassage> present;
  if (keeps) {
    present = select_passages("SELECT start, end, source, text, id, '' FROM passages WHERE id >= ? AND id < ?",
                              {first_passage_id(video), first_passage_id(video + 1)});
  }
  const SearchUpdate update = plan(passages_in_tracks(video), present);

  database_.transaction([&] {
    if (!keeps) {
      database_.run("DELETE FROM passage_signs WHERE video = ?", {video});
      database_.run("UPDATE search_states SET passages = 0 WHERE video = ?", {video});
    }
    apply(video, update);
    database_.run("UPDATE search_states SET searched = ?, encoder = ? WHERE video = ?", {changes, encoder, video});
  });
}

// A removed passage keeps its place in the signs, so that the others keep their ids.
void SearchTables::apply(std::int64_t video, const SearchUpdate& update) {
  database_.run("DELETE FROM passages WHERE id IN (SELECT value FROM json_each(?))", {json_list(update.removed)});
  if (update.added.empty()) return;

  const std::int64_t first =
      first_passage_id(video) + database_.integer("SELECT passages FROM search_states WHERE video = ?", {video});
  const std::int64_t end = first + std::ssize(update.added);
  if (end > first_passage_id(video + 1)) {
    fail(ErrorCode::limit, "a video can have at most {} captions and lines to search", first_passage_id(1));
  }
  std::int64_t id = first;
  for (const IndexedPassage& passage : update.added) {
    database_.run("INSERT INTO passages VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, ?5), ?7)",
                  {id++, passage.span.start, passage.span.end, static_cast<std::int64_t>(passage.source), passage.text,
                   passage.words, blob_of(passage.vector)});
  }
  database_.run(
      "INSERT INTO passage_words (rowid, words) SELECT id, ifnull(words, text) FROM passages WHERE id >= ? AND id < ?",
      {first, end});

  std::string signs;
  scan_signs(video, video, [&](std::int64_t, std::string_view earlier) { signs = earlier; });
  signs += update.added_signs;
  database_.run("INSERT INTO passage_signs VALUES (?, ?) ON CONFLICT DO UPDATE SET signs = excluded.signs",
                {video, std::as_bytes(std::span(signs))});
  database_.run("UPDATE search_states SET passages = ? WHERE video = ?", {end - first_passage_id(video), video});
}

void SearchTables::mark_indexed(std::int64_t video, std::string_view settings) {
  database_.run(
      "INSERT INTO search_states (video, indexed_with) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET indexed_with = ?2",
      {video, settings});
}

bool SearchTables::is_marked(std::int64_t video, std::string_view settings) {
  return database_.integer("SELECT indexed_with = ? FROM search_states WHERE video = ?", {settings, video}) != 0;
}

void SearchTables::scan_signs(std::int64_t first, std::int64_t last,
                              const std::function<void(std::int64_t, std::string_view)>& take) {
  database_.run("SELECT video, signs FROM passage_signs WHERE video BETWEEN ? AND ? ORDER BY video", {first, last},
                [&](const Row& row) { take(row.integer(0), row.bytes(1)); });
}

void SearchTables::match(std::span<const std::string> phrases, std::int64_t first, std::int64_t last, std::size_t most,
                         std::vector<std::int64_t>& ids) {
  if (ids.size() >= most) return;
  database_.run("SELECT rowid FROM passage_words(?) WHERE rowid >= ? AND rowid < ? ORDER BY rowid LIMIT ?",
                {all_of(phrases), first_passage_id(first), first_passage_id(last + 1),
                 static_cast<std::int64_t>(most - ids.size())},
                [&](const Row& row) { ids.push_back(row.integer(0)); });
}

std::vector<IndexedPassage> SearchTables::passages(std::span<const std::int64_t> ids) {
  return select_passages(
      "SELECT start, end, source, text, id, vector FROM passages WHERE id IN (SELECT value FROM json_each(?)) "
      "ORDER BY id",
      {json_list(ids)});
}

std::vector<std::vector<std::int64_t>> SearchTables::match_among(std::span<const std::int64_t> ids,
                                                                 std::span<const std::string> phrases) {
  if (database_.integer("SELECT count(*) FROM pragma_database_list WHERE name = 'scratch'") == 0) {
    database_.run("ATTACH ':memory:' AS scratch");
    // With the tokenizer of passage_words.
    database_.run(
        "CREATE VIRTUAL TABLE scratch.shortlist USING fts5 (words, content = '', columnsize = 0, "
        "tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'\")");
  }
  database_.run("INSERT INTO shortlist (shortlist) VALUES ('delete-all')");
  database_.run(
      "INSERT INTO shortlist (rowid, words) SELECT id, ifnull(words, text) FROM passages "
      "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
      {json_list(ids)});
  std::vector<std::vector<std::int64_t>> holders(phrases.size());
  for (std::size_t i = 0; i < phrases.size(); ++i) {
    database_.run("SELECT rowid FROM shortlist(?) ORDER BY rowid", {all_of(phrases.subspan(i, 1))},
                  [&](const Row& row) { holders[i].push_back(row.integer(0)); });
  }
  return holders;
}

SearchTables::Place SearchTables::place_of(std::int64_t video) {
  Place place;
  database_.run(
      "SELECT files.path, stamp FROM files JOIN videos ON id = video WHERE video = ? "
      "ORDER BY files.path = videos.path DESC",
      {video}, [&](const Row& row) {
        using enum Place::State;
        if (place.state == present) return;
        const fs::path path = row.text(0);
        std::error_code ignored;
        const Place::State state = !fs::is_regular_file(path, ignored) ? missing
                                   : stamp_of(path) == row.bytes(1)    ? present
                                                                       : touched;
        if (place.path.empty() || state != missing) place = {path, state};
      });
  return place;
}

}  // namespace vidask::store
