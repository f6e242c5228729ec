#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <limits>
#include <utility>

#include "timeline/plan/picture_measures.h"

namespace vidask::timeline {

// Finds cuts, dissolves and fades through black or white, two frames behind its input.
class ShotDetector {
 public:
  // Anything briefer, such as a camera's flash, belongs to the shot around it.
  static constexpr int shortest_shot_frames = 3;

  // Called once for each frame, in order.
  using OnFrame = std::function<void(const Glimpse&, bool opens_shot)>;

  explicit ShotDetector(OnFrame on_frame) : on_frame_(std::move(on_frame)) {}

  void add(Glimpse glimpse);
  void finish();

 private:
  struct Past {
    media::Thumbnail thumbnail;
    float contrast = 0;
    double time = 0;
  };

  void decide();
  bool is_cut() const;
  bool ends_dissolve(const Glimpse& now);

  OnFrame on_frame_;
  std::deque<Glimpse> ahead_;  // The frame to decide on, and those after it.
  std::deque<Past> behind_;    // The frames just before it.
  std::deque<Past> sampled_;   // The last seconds since a cut or a blank, at even steps.
  int frames_in_shot_ = 0;
  bool shot_has_picture_ = false;
  int blank_frames_ = 0;
  double last_blend_ = -std::numeric_limits<double>::infinity();
};

}  // namespace vidask::timeline
