#pragma once

#include <span>
#include <vector>

#include "models/speech/spans.h"

namespace vidask::models {

// Spans of a recording, joined into what Whisper hears at once. A position is a chunk's number within the window.
class Window {
 public:
  // A little under 30 s: Whisper leaves out a line that runs up to the very end.
  static constexpr int capacity = chunks_in(29.5);
  // Silence between pieces, which leads Whisper to end a line there.
  static constexpr int spacer = chunks_in(0.5);

  explicit Window(std::vector<Span> pieces = {}) : pieces_(std::move(pieces)) {}

  const std::vector<Span>& pieces() const { return pieces_; }
  int size() const;
  std::vector<float> samples(std::span<const float> recording) const;

  // The parts of the recording that lie at these positions.
  std::vector<Span> parts(Span positions) const;
  // As parts(), for a line's times. They are rough, so a piece that the line only grazes is left out. Never empty.
  std::vector<Span> locate(Span positions) const;

 private:
  std::vector<Span> pieces_;
};

// The windows hold every chunk of `spans` once, in order. `capacity` is at least 5 s.
std::vector<Window> pack_windows(std::span<const Span> spans, std::span<const Chunk> chunks,
                                 int capacity = Window::capacity);

}  // namespace vidask::models
