#pragma once

#include <cmath>
#include <map>
#include <optional>

#include "media/container.h"

namespace vidask::media {

struct Packet {
  Owned<AVPacket> data;
  double time = 0;  // When it is shown or, failing that, decoded.
  double end = 0;
  bool near_damage = false;  // The demuxer has just stepped over damage, so a gap in time here is a loss.

  bool is_key() const { return (data->flags & AV_PKT_FLAG_KEY) != 0; }
  // Before the start of an edit: later frames depend on it, but it is never shown.
  bool is_hidden() const { return (data->flags & AV_PKT_FLAG_DISCARD) != 0; }
  bool has_exact_time() const { return data->pts != AV_NOPTS_VALUE; }
};

// One stream's packets in the order of decoding, on a clock that runs on where the file's own is reset.
class PacketReader {
 public:
  PacketReader(Container& container, AVStream& stream);

  std::optional<Packet> next();

  bool can_seek() const;
  // Goes to a keyframe at or before `time`, as far as the file's index can be trusted.
  bool seek(double time);

  // The usual length of a packet, in seconds.
  double period() const { return period_; }
  // The end of the latest packet so far.
  double end() const { return end_.value_or(0); }
  // Whether the clock was last set back at about this time, as where two recordings were joined. That looks like
  // damage.
  bool is_join(double time) const { return join_time_ && std::abs(time - *join_time_) < 1; }
  // Only once next() has returned nothing.
  bool truncated() const;

 private:
  struct Clock {
    double offset = 0;
    std::optional<double> last;
  };

  bool read(AVPacket& packet);
  void bridge_clock_jump(AVPacket& packet);

  Container& container_;
  AVStream& stream_;
  double period_;
  std::optional<double> end_;
  bool complained_ = false;
  bool last_was_cut_ = false;
  int suspect_packets_ = 0;

  std::map<int, Clock> clocks_;  // By stream.
  double latest_offset_ = 0;
  std::optional<double> join_time_;
  std::optional<double> latest_end_;  // Over all streams.
};

}  // namespace vidask::media
