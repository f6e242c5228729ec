#pragma once

#include <span>
#include <string>

#include "vidask/types.h"

namespace vidask::media {

// Whole files. Nothing in a segment's text can end its cue or be taken for markup.
std::string to_srt(std::span<const Segment> segments);
std::string to_vtt(std::span<const Segment> segments);

}  // namespace vidask::media
