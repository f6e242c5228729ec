#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::media {

// The largest frame that is read, as coded and as displayed: about twice 8K.
inline constexpr int max_frame_side = 16384;
inline constexpr int max_frame_pixels = 8192 * 8192;
// In seconds. Past this, a time is taken to be damage.
inline constexpr double max_duration = 30 * 24 * 3600;

struct VideoInfo {
  int width = 0;  // As displayed: upright, with square pixels.
  int height = 0;
  double frame_rate = 0;  // An average, for estimates; never a way to compute a time. 0 when unknown.
  double end = 0;         // When the last frame leaves the screen, which may be before the sound ends.
};

// Every time in this layer counts seconds from the start of the file's earliest picture or sound.
struct MediaInfo {
  double duration = 0;             // A file that was cut short may hold less; readers report that.
  std::optional<VideoInfo> video;  // FFmpeg's best video stream. Cover art is not video.
  bool has_audio = false;
  std::string audio_language;  // A code such as "en", or empty when the file does not say.
  std::string browser_type;    // Such as "video/mp4". Empty unless browsers play its container and both its codecs.
};

// Reads the header, and as much more of the file as it takes to learn its length.
MediaInfo probe(const fs::path& path, const Observer& observer = {});

// Whether a scan of a folder should pick this file up, going by its extension in any letter case.
bool has_video_extension(const fs::path& path);
bool has_video_or_gif_extension(const fs::path& path);
bool has_image_extension(const fs::path& path);
bool has_audio_extension(const fs::path& path);

}  // namespace vidask::media
