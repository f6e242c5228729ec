#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "media/coverage.h"
#include "timeline/range.h"

namespace vidask::timeline {

// A track, with the sole right to add to it if it is unfinished.
struct Claim {
  store::Track track;
  std::unique_ptr<FileLock> lock;
};

// Waits while another process is working on the track.
Claim claim(const Context& context, const Video& video, store::Track::Kind kind, std::string_view recipe);

// Of the range, in a stream that ends at `end`.
double seconds_left(const store::Track& track, const Range& range, double end);

// Hands out each damaged stretch when a reader finds it or it grows, so that it is stored before a run can be killed.
class DamageNews {
 public:
  std::vector<TimeSpan> take(const media::Coverage& coverage);

 private:
  std::vector<TimeSpan>::difference_type told_ = 0;
  TimeSpan last_told_;
};

// Changes `track` only; the caller saves it.
void mark_finished(store::Track& track, const media::Coverage& coverage);

Flaws picture_flaws(const Context& context, const Video& video, const store::Track& track, const Range& range = {});
Flaws sound_flaws(const Context& context, const Video& video, const store::Track& track, const Range& range);

// Throws ErrorCode::bad_input for a file of sound alone.
void require_picture(const Video& video);

}  // namespace vidask::timeline
