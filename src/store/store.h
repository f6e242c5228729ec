#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/files.h"
#include "store/database.h"
#include "vidask/observer.h"
#include "vidask/types.h"

namespace vidask::store {

// What is learnt by opening a file, and kept so that it need not be opened again.
struct Description {
  double duration = 0;
  std::string streams;  // Opaque to the store.
};

// One content, however many files hold it.
struct Video {
  std::int64_t id = 0;
  std::string hash;
  fs::path path;  // Where it was last seen.
  Description description;
};

// Everything of one kind that one recipe (models, prompt, settings) made from one video.
struct Track {
  enum class Kind { shots, plan, captions, speech, frame_vectors, text_vectors, images, screen_text };

  std::int64_t id = 0;
  bool finished = false;
  double until = 0;        // The time that the work has reached.
  bool cut_short = false;  // The file stops at `until`, before its stream does.
  std::string origin;      // Of speech.
  std::string language;
};

// A stretch of video that one caption stands for.
struct Moment {
  TimeSpan span;
  std::vector<double> frames;  // The own times of the frames that the caption sees.
  bool opens_shot = false;

  bool operator==(const Moment&) const = default;
};

using KeyedVector = std::pair<std::string, std::vector<float>>;

// The folder of stored work. Several processes may share it; one object serves one thread at a time.
// Each call that writes is atomic, and outlives the process once it returns.
class Store {
 public:
  static constexpr std::int64_t default_reply_cache_bytes = 500'000'000;

  Store(const fs::path& folder, std::int64_t image_cache_bytes,
        std::int64_t reply_cache_bytes = default_reply_cache_bytes);

  bool is_read_only() const { return database_.is_read_only(); }
  void require_writable() const { database_.require_writable(); }

  // From now on, what a chat model made is a placeholder: captions and replies are held by this object alone, and
  // images are dropped.
  void begin_dry_run() { is_dry_run_ = true; }
  bool is_dry_run() const { return is_dry_run_; }
  void forget_placeholders();

  // Nothing for a file that is new or changed. Does not read it.
  std::optional<Video> find(const fs::path& file);
  // Finds or adds the video that `file` holds. Only a file that is new or changed is described and read.
  Video identify(const fs::path& file, const std::function<Description()>& describe, const Observer& observer = {});
  // Reads `file`, and notes it only if it holds a stored video.
  std::optional<Video> recognise(const fs::path& file, const Observer& observer = {});
  std::vector<Video> videos();
  // The videos that were seen at `file`, which need not exist now, and the one that it holds.
  std::vector<Video> videos_at(const fs::path& file, const Observer& observer = {});
  // Those that were ever seen under `folder`, which need not exist now. Each has a path there.
  std::vector<Video> videos_under(const fs::path& folder);
  void remove(const Video& video);

  // Over all recipes.
  struct Totals {
    std::int64_t captions = 0;
    std::int64_t speech_segments = 0;
    std::int64_t image_bytes = 0;
  };
  Totals totals(const Video& video);

  // Made empty if it is new.
  Track track(const Video& video, Track::Kind kind, std::string_view recipe);
  // For work that appends to a track, and so must not run twice at once.
  std::unique_ptr<FileLock> lock(const Track& track, const std::function<void()>& while_waiting) const;
  // Each of these records the members of `track`, and appends to it.
  void save(const Track& track, const std::vector<Segment>& segments = {});
  void save_moments(const Track& track, const std::vector<Moment>& moments);
  std::vector<Segment> segments(const Track& track);
  std::vector<Moment> moments(const Track& track);

  // Stretches of the file that could not be read. They come back in order of their starts, and may overlap.
  void add_damage(const Track& track, const std::vector<TimeSpan>& spans);
  std::vector<TimeSpan> damage(const Track& track);

  void add_caption(const Track& track, const std::vector<double>& frames, std::string_view text);
  std::optional<std::string> caption(const Track& track, const std::vector<double>& frames);

  void add_vectors(const Track& track, const std::vector<KeyedVector>& vectors);
  // Empty when there is none.
  std::vector<float> vector(const Track& track, std::string_view key);

  // Past the cap, the images that have gone longest without use are dropped, from any video.
  void add_image(const Track& track, double time, std::string_view bytes);
  std::optional<std::string> image(const Track& track, double time);

  // Past the cap, the oldest are dropped. Removing a video drops those whose subject holds its hash.
  void add_reply(std::string_view key, std::string_view subject, std::string_view reply);
  std::optional<std::string> reply(std::string_view key);

 private:
  friend class SearchTables;
  friend class TimelineTables;

  std::vector<Video> select_videos(const char* sql, Values values);
  std::optional<Video> with_hash(const std::string& hash);
  Video note(const fs::path& file, const std::string& stamp, const std::string& hash, const Description& description);
  void update(const Track& track);

  fs::path folder_;
  std::int64_t image_cache_bytes_;
  std::int64_t reply_cache_bytes_;
  Database database_;
  bool is_dry_run_ = false;
  std::map<std::pair<std::int64_t, std::vector<double>>, std::string> placeholder_captions_;  // By track and frames.
  std::map<std::string, std::string, std::less<>> placeholder_replies_;
};

}  // namespace vidask::store
