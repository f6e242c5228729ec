#include "models/speech/window.h"

#include <algorithm>
#include <utility>

namespace vidask::models {

int Window::size() const {
  int size = 0;
  for (const Span& piece : pieces_) size += (size > 0 ? spacer : 0) + piece.size();
  return size;
}

std::vector<float> Window::samples(std::span<const float> recording) const {
  constexpr std::size_t chunk = chunk_samples;
  std::vector<float> joined;
  joined.reserve(size() * chunk);
  for (const Span& piece : pieces_) {
    if (!joined.empty()) joined.resize(joined.size() + spacer * chunk);
    const std::span<const float> sound = recording.subspan(piece.begin * chunk, piece.size() * chunk);
    joined.insert(joined.end(), sound.begin(), sound.end());
  }
  return joined;
}

std::vector<Span> Window::parts(Span positions) const {
  std::vector<Span> found;
  int position = 0;
  for (const Span& piece : pieces_) {
    const int shift = piece.begin - position;
    const Span part{std::max(piece.begin, positions.begin + shift), std::min(piece.end, positions.end + shift)};
    if (part.size() > 0) found.push_back(part);
    position += piece.size() + spacer;
  }
  return found;
}

std::vector<Span> Window::locate(Span positions) const {
  const int begin = std::min(positions.begin, size() - 1);
  std::vector<Span> found = parts({begin, std::max(positions.end, begin + 1)});
  if (found.empty()) return parts({begin, begin + spacer + 1});

  const Span longest = std::ranges::max(found, {}, &Span::size);
  std::erase_if(found, [&](const Span& part) {
    const Span piece = *std::ranges::find_if(pieces_, [&](const Span& other) { return other.end >= part.end; });
    return part != longest && part.size() < std::min(chunks_in(1), piece.size() * 3 / 4);
  });
  return found;
}

std::vector<Window> pack_windows(std::span<const Span> spans, std::span<const Chunk> chunks, int capacity) {
  const int cut_range = std::min(chunks_in(7), capacity / 2);
  constexpr int shortest_part = chunks_in(2);
  std::vector<Window> windows;
  std::vector<Span> pieces;
  int room = capacity;
  for (Span span : spans) {
    while (span.size() > room) {
      if (room > cut_range + shortest_part) {
        const int last = std::min(span.begin + room, span.end - shortest_part);
        const int cut = best_cut(chunks, {std::max(last - cut_range, span.begin + shortest_part), last});
        if (pieces.empty() || is_pause(chunks[cut])) {
          pieces.push_back({span.begin, cut});
          span.begin = cut;
        }
      }
      windows.emplace_back(std::exchange(pieces, {}));
      room = capacity;
    }
    pieces.push_back(span);
    room -= span.size() + Window::spacer;
  }
  if (!pieces.empty()) windows.emplace_back(std::move(pieces));
  return windows;
}

}  // namespace vidask::models
