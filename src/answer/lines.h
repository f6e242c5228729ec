#pragma once

#include <vector>

#include "answer/material.h"
#include "vidask/answer.h"

namespace vidask::answer {

// A passage of any track.
struct Line {
  Evidence::Source source = Evidence::Source::caption;  // Or speech, or screen_text.
  std::size_t index = 0;                                // In its track.
  const Passage* passage = nullptr;

  bool is_caption() const { return source == Evidence::Source::caption; }
};

// All the material's passages, in order of their starts.
std::vector<Line> lines_of(const Material& material);

}  // namespace vidask::answer
