#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "models/chat_model.h"
#include "models/encoders.h"
#include "vidask/types.h"

namespace vidask::answer {

// A caption or a line of speech.
struct Passage {
  TimeSpan span;
  std::string text;
  models::Embedding meaning;  // Of the text.
  double frame_time = 0;      // For a caption, the frame that stands for it.
};

// Places in a list of passages, in rising order.
using Picks = std::vector<std::size_t>;

// All that a question can draw on. Passages are in order of time.
struct Material {
  double duration = 0;
  std::vector<Passage> captions;
  std::vector<Passage> speech;
  // The frames at these times, as the answering model encodes them.
  std::function<std::vector<models::EncodedImage>(const std::vector<double>& times)> images;
};

}  // namespace vidask::answer
