#pragma once

#include <array>
#include <optional>

#include "timeline/plan/picture_measures.h"

namespace vidask::timeline {

// Finds where something starts to happen in a part of the frame that was still, and where it has gone again.
// Parts that never rest, such as a clock or a tree in the wind, raise no events.
class EventDetector {
 public:
  enum class Change { none, starts, ends };
  struct Finding {
    Change change = Change::none;
    float size = 0;  // How much of the latest event shows in this frame.
  };

  // `opens_shot` must be true for the first frame.
  Finding add(const Glimpse& glimpse, bool opens_shot);

 private:
  static constexpr int block_side = 4;  // In cells of a thumbnail.
  static constexpr int columns = media::Thumbnail::width / block_side;
  static constexpr int rows = media::Thumbnail::height / block_side;
  static constexpr int blocks = columns * rows;
  template <class Value>
  using Grid = std::array<Value, blocks>;
  using Background = std::array<std::array<float, std::tuple_size_v<media::Thumbnail::Plane>>, 3>;

  struct Event {
    Background before;
    Grid<bool> was_still;
    double start = 0;
    float peak = 0;
  };

  static Grid<float> change_from(const Background& background, const media::Thumbnail& thumbnail);
  Grid<bool> still_blocks(double time) const;
  bool starts_event(const Glimpse& glimpse);
  bool changes_as_a_whole(const Glimpse& glimpse) const;
  void learn(const media::Thumbnail& thumbnail, float share);

  Background background_{};
  Grid<double> last_active_{};
  std::optional<Event> event_;
  double shot_start_ = 0;
  double last_time_ = 0;
};

}  // namespace vidask::timeline
