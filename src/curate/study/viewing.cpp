#include "curate/study/viewing.h"

#include <algorithm>

#include "vidask/study.h"

namespace vidask::curate {

double Viewing::reachable(double now) const {
  const double handed_out = next[static_cast<int>(Piece::Track::picture)] * Piece::seconds;
  return std::max(position, std::min({position + now - moved, handed_out, span.end}));
}

void Viewing::advance(double to, double now) {
  moved = std::min(moved, now);  // The machine's clock may have been set back.
  const double furthest = reachable(now);
  if (!(std::min(to, furthest) > position)) return;
  position = std::min(to, furthest);
  // A page that played on without a connection may be further than this shows.
  moved = now - (furthest - position);
}

void Viewing::take(Piece::Track track, int number, double now) {
  using enum StudyRefusal::Reason;
  const double start = number * Piece::seconds;
  const int playing = static_cast<int>(position / Piece::seconds);
  int& wanted = next[static_cast<int>(track)];
  if (number < 0 || start >= span.end) throw StudyRefusal(bad_request, "the video has no such piece");
  if (number < playing) throw StudyRefusal(past, "that part of the video is past");
  if (number > std::max(wanted, playing)) throw StudyRefusal(out_of_turn, "pieces are handed out in order");
  if (start - Study::lead > reachable(now)) throw StudyRefusal(too_early, "that part of the video is not due yet");
  advance(start - Study::lead, now);
  wanted = std::max(wanted, number + 1);
}

}  // namespace vidask::curate
