#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "vidask/types.h"

namespace vidask::media {

struct Cue {
  TimeSpan span;
  std::vector<std::string> lines;  // Plain text. Rolling captions hold a place with an empty line.
};

struct Cues {
  std::vector<Cue> read;
  std::size_t unreadable = 0;
};

// SRT, WebVTT or SubStation, told apart by content. FFmpeg's readers for these stop at a bad cue, or drop it unsaid.
Cues parse_subtitle_file(std::string_view utf8);

// What is left after so many commas, as a SubStation event's text is.
std::string_view after_fields(std::string_view event, std::size_t count);

}  // namespace vidask::media
