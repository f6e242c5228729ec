#pragma once

#include <string>
#include <vector>

#include "timeline/range.h"

namespace vidask::timeline {

struct Speech {
  enum class Source { none, subtitles, transcriber };

  std::vector<Segment> segments;
  Source source = Source::none;  // None for a file with neither sound nor subtitles.
  std::string origin;            // The subtitle track, such as "film.pt.vtt (pt)", or the transcriber's name.
  std::string language;          // Empty when unknown.
  Flaws flaws;
};

// Of the settings' range.
Speech speech_of(const Context& context, const Video& video);
// Sound that cannot be decoded is only a flaw, unless the file has nothing else.
Speech speech_or_flaw(const Context& context, const Video& video, const Range& range);

// How much of the range the transcriber would have to hear.
double seconds_unheard(const Context& context, const Video& video, const Range& range);

}  // namespace vidask::timeline
