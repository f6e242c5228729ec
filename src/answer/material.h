#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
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
  models::Embedding meaning;  // Of the text. Empty when nothing will search for it.
  double frame_time = 0;      // For a caption, the frame that stands for it.
};

// Places in a list of passages, in rising order.
using Picks = std::vector<std::size_t>;

// All that a question can draw on. Passages are in order of time.
struct Material {
  double duration = 0;
  std::vector<Passage> captions;  // With no text, where only their frames are wanted.
  std::vector<Passage> speech;
  std::vector<Passage> screen_text;
  std::string subject;                     // The video's content hash; empty when there is no file.
  std::optional<models::WholeVideo> file;  // Nothing when there is no file.
  // The frames at these times, as the answering model encodes them. Empty when there is no file.
  std::function<std::vector<models::EncodedImage>(const std::vector<double>& times)> images;

  // When the question is about a folder: the videos, which lie end to end in this order.
  struct Part {
    std::string name;
    double start = 0;
  };
  std::vector<Part> parts;

  // There must be parts.
  const Part& part_at(double time) const {
    return *std::prev(std::ranges::upper_bound(parts.begin() + 1, parts.end(), time, {}, &Part::start));
  }
};

}  // namespace vidask::answer
