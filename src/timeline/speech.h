#pragma once

#include <string>
#include <vector>

#include "timeline/video.h"

namespace vidask::timeline {

struct Speech {
  enum class Source { none, subtitles, transcriber };

  std::vector<Segment> segments;
  Source source = Source::none;  // None for a file with neither sound nor subtitles.
  std::string origin;            // The subtitle track, such as "film.pt.vtt (pt)", or the transcriber's name.
  std::string language;          // Empty when unknown.
  Flaws flaws;
};

class UnreadableSound : public Error {
 public:
  explicit UnreadableSound(const Error& cause) : Error(cause) {}
};

Speech speech_of(const Context& context, const Video& video);

}  // namespace vidask::timeline
