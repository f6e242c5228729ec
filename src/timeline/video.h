#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timeline/context.h"

namespace vidask::timeline {

// A file of pictures, sound or both that the store knows.
struct Video {
  fs::path path;  // As the caller gave it.
  store::Video stored;
  double duration = 0;
  std::optional<double> picture_end;  // Nothing for a file of sound alone.
  int frame_pixels = 0;
  bool has_audio = false;
  std::string audio_language;

  // Sets the duration and the members after it. False if the description is not one that open_video() writes.
  bool take(const store::Description& description);
};

// A file that the store has seen, and that has not changed since, is not read.
Video open_video(const Context& context, const fs::path& path);

// What a result lacks through damage to the file, or through a model that gave no usable reply.
struct Flaws {
  std::vector<TimeSpan> spans;
  std::string description;  // Such as "picture damaged at 3.96-4.12 s". Empty when the result is whole.

  bool any() const { return !description.empty(); }
  void add(const Flaws& more);
};

}  // namespace vidask::timeline
