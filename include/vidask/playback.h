#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/types.h"

// What showing a file to someone takes. None of it needs an engine, and any thread may call it.
namespace vidask {

struct Playable {
  double duration = 0;
  int width = 0;  // 0 for sound alone.
  int height = 0;
  bool has_sound = false;
  double picture_end = 0;  // The sound may go on.
  std::string type;        // Such as "video/mp4". Empty if a browser must be sent pieces.
};

Playable playable(const std::filesystem::path& file);

struct StillImage {
  double time = 0;  // When the frame appeared.
  std::string jpeg;
};

// The frame on screen at `time`, or with none a frame that stands for the video. Neither side is longer than `size`.
StillImage still_image(const std::filesystem::path& file, std::optional<double> time, int size);

// What still_image() gave, kept in the store under its cap on images. It holds nothing for a file that the store does
// not know, or while the store cannot be written to.
class StillCache {
 public:
  explicit StillCache(const EngineOptions& options);
  ~StillCache();

  std::optional<std::string> find(const std::filesystem::path& file, std::optional<double> time, int size);
  void keep(const std::filesystem::path& file, std::optional<double> time, int size, const std::string& jpeg);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline constexpr double max_clip_seconds = 180;
// The bytes of an MP4 file.
std::string clip_bytes(const std::filesystem::path& file, TimeSpan span, const Observer& observer = {});

// Any file plays in a browser as numbered pieces of fragmented MP4, H.264 and AAC apart, which are made when asked for.
struct Piece {
  enum class Track { picture, sound };
  static constexpr double seconds = 4;

  std::string bytes;
  double offset = 0;  // The time in the file that its zero stands for. Sound overlaps its neighbours, to be trimmed.
};

Piece piece_of(const std::filesystem::path& file, Piece::Track track, int number, const Observer& observer = {});

}  // namespace vidask
