#pragma once

#include <span>
#include <vector>

#include "base/stopwatch.h"
#include "timeline/index.h"
#include "timeline/portion.h"
#include "vidask/covered.h"

namespace vidask::timeline {

// Whether what the store lacks of the settings' range would take well over a minute. Never with dense sampling or a
// budget, which say what is to be captioned. The estimate depends on the number of threads, and not on the load.
bool is_slow_to_index(const Context& context, const Video& video);

// A timeline of a long video in bounded time: frames and stretches of sound from all over it, then more of both
// where the caller wants. All is stored, so another pass repeats none of it. Steps that would overrun the minute on a
// slow machine are left out, and covered() tells what was done.
class CoarsePass {
 public:
  // Makes the survey.
  CoarsePass(const Context& context, Video video);

  // Indexes a short window as usual, under a budget, and takes glances over a longer one. They share `captions`. A
  // short window must not overlap one of an earlier call.
  void look_at(std::span<const TimeSpan> windows, int captions);
  // Transcribes around this time, unless that has been done.
  void listen_at(double time);

  // The stretch between the frames that were seen before and after `span`.
  TimeSpan unseen_around(TimeSpan span) const;
  // The range, with an end.
  TimeSpan span() const { return range_.clip({0, line_.video.duration}); }
  const Timeline& timeline() const { return line_; }
  Covered covered() const;

  // No longer than this, a window is indexed as usual.
  static constexpr double short_window_seconds = 40;

 private:
  void survey_picture();
  void survey_sound();
  void caption(std::span<const Portion> portions);
  void hear(const Range& range);
  void read(const Range& range);

  Context context_;
  Range range_;
  Timeline line_;
  Stopwatch watch_;
  std::vector<TimeSpan> closer_;
  std::vector<TimeSpan> heard_;
  bool has_all_captions_ = false;
  bool has_all_text_ = false;  // Of what is written in the picture.
};

}  // namespace vidask::timeline
