#pragma once

#include <cstdint>
#include <variant>

#include "media/video_reader.h"

namespace vidask::media {

// The times that a selection has yet to be given frames for. Past the last one, times are infinite.
class WantedTimes {
 public:
  // Throws ErrorCode::usage for a selection that makes no sense. `path` is probed if the selection needs its length.
  WantedTimes(FrameSelection selection, const fs::path& path, const Observer& observer);

  bool is_every_frame() const { return std::holds_alternative<EveryFrame>(selection_); }

  double next() const;
  // The first wanted time that a frame starting at `time`, or a later frame, would serve.
  double first_from(double time) const;

  // Moves past next(), which was served by a frame that lasts until `frame_end`.
  void advance(double frame_end);
  // Gives up the times before `time`.
  void skip_to(double time);

 private:
  double time_at(std::int64_t index) const;
  std::int64_t index_from(double time) const;

  FrameSelection selection_;  // Never EvenlySpread, which becomes AtTimes.
  std::int64_t index_ = 0;
};

}  // namespace vidask::media
