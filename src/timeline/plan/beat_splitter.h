#pragma once

#include <optional>
#include <vector>

#include "timeline/plan/event_detector.h"
#include "timeline/plan/shot_detector.h"
#include "vidask/types.h"

namespace vidask::timeline {

// The whole seconds [first, past) at which a frame is on screen.
struct WholeSeconds {
  int first = 0;
  int past = 0;

  int count() const { return past - first; }
};

// Up to a second of one shot: the unit that moments are made of.
struct Beat {
  enum class Opens { nothing, shot, event, calm };
  static constexpr double longest_seconds = 1;

  TimeSpan span;
  Opens opens = Opens::nothing;
  Glimpse first;
  WholeSeconds seconds;  // At which the first frame is on screen; no other frame of a beat is.
  Glimpse best;          // The frame that shows it best.
  float clarity = 0;     // Of that frame.
  float novelty = 0;     // How well it shows the latest event.
};

// Turns every frame of a video into beats. Needs no model, so it can run on the decoding thread.
class BeatSplitter {
 public:
  BeatSplitter();
  BeatSplitter(const BeatSplitter&) = delete;
  BeatSplitter& operator=(const BeatSplitter&) = delete;

  // Each returns the beats that have ended.
  std::vector<Beat> add(Glimpse glimpse);
  std::vector<Beat> finish();

 private:
  void take(const Glimpse& glimpse, bool opens_shot);

  ShotDetector shots_;
  EventDetector events_;
  std::optional<Beat> open_;
  std::vector<Beat> ended_;
  float last_brightness_ = 0;
};

}  // namespace vidask::timeline
