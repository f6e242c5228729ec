#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/store.h"

namespace vidask::store {

// A stretch of a video and its text.
struct Passage {
  enum class Source { caption, speech, screen_text };  // Stored by number.

  TimeSpan span;
  Source source = Source::caption;
  std::string text;
};

// Ids rise with the video, then with the passage's place in that video's signs.
inline constexpr int place_bits = 24;
constexpr std::int64_t first_passage_id(std::int64_t video) { return video << place_bits; }
constexpr std::int64_t video_of_passage(std::int64_t id) { return id >> place_bits; }

struct IndexedPassage : Passage {
  std::int64_t id = 0;
  std::vector<std::int8_t> vector;
  std::string words;  // When adding: the text as the word index should see it.
};

struct SearchState {
  std::int64_t video = 0;
  std::int64_t passages = 0;
  bool is_current = false;
  bool has_file = false;  // False once its only file has been found to hold something else.
};

// What is needed to bring one video's part of the index up to date.
struct SearchUpdate {
  std::vector<std::int64_t> removed;
  std::vector<IndexedPassage> added;  // Their ids are given to them here.
  std::string added_signs;
};

// The store's search index: each passage by its words (FTS5) and by its vector. Only the format of words, signs and
// vectors is left to the caller.
class SearchTables {
 public:
  explicit SearchTables(Store& store) : store_(store), database_(store.database_) {}

  bool has_videos();
  // In order of video.
  std::vector<SearchState> states(std::string_view encoder);
  bool is_current(std::int64_t video, std::string_view encoder);
  Video video(std::int64_t id);

  // `plan` is given all the text that the video's tracks hold, under any settings, and what the index has of it.
  using Plan = std::function<SearchUpdate(std::vector<Passage> wanted, const std::vector<IndexedPassage>& present)>;
  void update(std::int64_t video, std::string_view encoder, const Plan& plan, const Observer& observer);

  // A note of the settings under which a video has been indexed in full.
  void mark_indexed(std::int64_t video, std::string_view settings);
  bool is_marked(std::int64_t video, std::string_view settings);

  // Each of these covers the videos from `first` to `last`, in order.
  void scan_signs(std::int64_t first, std::int64_t last,
                  const std::function<void(std::int64_t video, std::string_view signs)>& take);
  // Appends the passages that hold all of `phrases`, until `ids` has `most`. A phrase is plain text.
  void match(std::span<const std::string> phrases, std::int64_t first, std::int64_t last, std::size_t most,
             std::vector<std::int64_t>& ids);

  // In order of id, without any that have been removed.
  std::vector<IndexedPassage> passages(std::span<const std::int64_t> ids);
  // For each phrase, those of `ids` that hold it, in order. Its cost does not grow with the store.
  std::vector<std::vector<std::int64_t>> match_among(std::span<const std::int64_t> ids,
                                                     std::span<const std::string> phrases);

  // Where the video is now, as far as the store knows.
  struct Place {
    enum class State { present, missing, touched };
    fs::path path;
    State state = State::missing;
  };
  Place place_of(std::int64_t video);

 private:
  std::vector<Passage> passages_in_tracks(std::int64_t video);
  std::vector<IndexedPassage> select_passages(const char* sql, Values values);
  void apply(std::int64_t video, const SearchUpdate& update);

  Store& store_;
  Database& database_;
};

}  // namespace vidask::store
