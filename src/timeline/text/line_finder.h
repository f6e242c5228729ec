#pragma once

#include <vector>

#include "timeline/text/grey.h"

namespace vidask::timeline {

// Something that is shaped like a level line of text.
struct TextLine {
  Box box;
  bool light = false;  // Than its ground.
  // Levels of the picture, which is inverted for a dark line: the ink is always the higher.
  int ink = 0;
  int ground = 0;
  float clutter = 0;  // How far the ground reaches towards the ink in places, from 0 to 1.
  int strokes = 0;    // That a level cut through it meets: about 1.5 for each letter.
  float score = 0;    // Roughly the log of the odds that it is text.
};

// Lines from 6 pixels high to about a third of the picture, which do not overlap and are not cut by its top or bottom.
std::vector<TextLine> find_text_lines(const Grey& picture);

}  // namespace vidask::timeline
