#pragma once

#include <optional>

#include "media/coverage.h"
#include "media/frame.h"
#include "media/packet_planner.h"

namespace vidask::media {

// A video's frames in order of time: those that are wanted, and any others that decoding them brings out.
class FrameDecoder {
 public:
  // With `shortcuts`, packets are left out where possible, and next() may throw ShortcutFailed.
  FrameDecoder(const fs::path& path, const WantedTimes& wanted, bool shortcuts, int threads, const Observer& observer);

  std::optional<Frame> next();
  const Coverage& coverage() const { return coverage_; }

 private:
  struct Decoded {
    Owned<AVFrame> frame;
    double time = 0;
    double length = 0;  // As the file gives it, which counts only when no frame follows.
  };

  std::optional<Decoded> decode();
  Owned<AVFrame> receive();
  void feed();
  void note_error();
  double time_of(const AVFrame& frame);
  double settle_absences(const Decoded& frame, std::optional<double> next_time);
  void finish();

  Container container_;
  AVStream& stream_;
  Owned<AVCodecContext> codec_;
  PacketPlanner planner_;
  bool can_skip_unreferenced_;

  std::optional<PacketPlanner::Step> waiting_;  // Held back while the decoder gives up its frames before a jump.
  std::optional<double> landing_time_;          // After a jump, until the keyframe's picture has come out.
  std::optional<double> first_packet_time_;
  double decoding_delay_ = 0;
  std::optional<Decoded> held_;  // A frame's end is known only with the next frame.
  bool started_ = false;
  std::optional<double> first_error_time_;
  Coverage coverage_;
};

}  // namespace vidask::media
