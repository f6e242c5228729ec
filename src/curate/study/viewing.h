#pragma once

#include <array>

#include "vidask/playback.h"

namespace vidask::curate {

// How far one person has come in one video. The position never goes back, moves no faster than the clock, and waits at
// the end of the picture that has been handed out, so that time without a connection costs nothing.
struct Viewing {
  TimeSpan span;
  double position = 0;
  double moved = 0;           // The soonest that the position can have been reached, in seconds since 1970.
  std::array<int, 2> next{};  // For each Piece::Track, the piece after the last that was handed out.

  // As far as it may.
  void advance(double to, double now);
  // Asking for a piece shows that the position is within Study::lead of it. Throws StudyRefusal.
  void take(Piece::Track track, int number, double now);
  bool is_over() const { return position >= span.end; }

 private:
  double reachable(double now) const;
};

}  // namespace vidask::curate
