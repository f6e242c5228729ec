#pragma once

#include <optional>
#include <vector>

#include "models/encoders.h"
#include "store/store.h"
#include "timeline/plan/beat_splitter.h"

namespace vidask::timeline {

struct PlannedMoment {
  store::Moment moment;
  std::vector<media::Frame> frames;
};

// Joins beats into moments, and picks the frame that each one's caption will see. A moment ends at a new shot, at an
// event, once its start has been a poor likeness for long enough, and in time to keep the largest gap.
class Planner {
 public:
  static constexpr double least_max_gap = 3 * Beat::longest_seconds;

  // `last_seen` is the time of the frame that was picked last, when a plan is being continued.
  Planner(double max_gap, double last_seen) : max_gap_(max_gap), last_seen_(last_seen) {}

  // `meaning` is the frame encoder's vector for the beat's first frame, or empty. Returns the moment that has ended.
  std::optional<PlannedMoment> add(const Beat& beat, const models::Embedding& meaning);
  std::optional<PlannedMoment> finish();

 private:
  struct Candidate {
    media::Frame frame;
    float merit = 0;
  };
  struct Open {
    TimeSpan span;
    Beat::Opens opens = Beat::Opens::nothing;
    // What it looked like once it had settled.
    media::Thumbnail thumbnail;
    float contrast = 0;
    models::Embedding meaning;
    double seconds_shown = 0;  // Not counting blanks.
    double staleness = 0;
    std::vector<Candidate> candidates;
  };

  bool has_gone_stale(const Beat& beat, const models::Embedding& meaning);
  void nominate(const Beat& beat);

  double max_gap_;
  double last_seen_;
  std::optional<Open> open_;
};

}  // namespace vidask::timeline
