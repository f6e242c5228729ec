#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "media/packet_reader.h"
#include "media/wanted_times.h"

namespace vidask::media {

// Thrown when a file turns out to break a rule that leaving packets out relies on. The cure is to decode all of it.
struct ShortcutFailed {};

// Picks the packets of a video stream that the wanted frames depend on. Reading packets costs far less than decoding
// them, so it reads ahead and sees the real keyframes and times; it seeks only to save reading a long way.
class PacketPlanner {
 public:
  struct Step {
    Packet packet;
    bool after_jump = false;  // A keyframe that does not follow from the last step: the decoder must start afresh.
    bool shown = true;        // If not, it matters only if other frames refer to it.
  };

  // Why a frame that the file has at some time might not come out of the decoder.
  enum class Absence {
    left_out,    // By our choice.
    unexpected,  // It was given to the decoder.
    lost,        // The demuxer could not read it.
  };

  PacketPlanner(Container& container, const WantedTimes& wanted, bool shortcuts);

  std::optional<Step> next();

  // The first frame serves every earlier time, so packets near the start are all decoded until it is known.
  void note_first_frame() { starting_ = false; }

  // By time. The caller removes those that it has passed.
  std::map<double, Absence>& absences() { return absences_; }
  // False for a stream that has times of decoding only.
  bool has_exact_times() const { return exact_; }
  // How far from its packet's time a frame's time may be.
  double slack() const;
  bool has_left_out() const { return has_left_out_; }
  bool reached_end() const { return reached_end_; }
  const PacketReader& packets() const { return packets_; }

 private:
  bool look_ahead(std::size_t count);
  Packet pop();
  void note_losses_around(double time);
  bool has_wanted_lead_in(std::size_t key) const;
  bool is_shown(const Packet& packet) const;
  bool must_decode_start() const;
  bool wants_more() const;
  void plan_run();
  void leave_out(std::size_t count);
  void seek_if_far();

  PacketReader packets_;
  const WantedTimes& wanted_;
  bool shortcuts_;

  std::deque<Packet> ahead_;
  std::size_t bytes_ahead_ = 0;
  std::set<double> times_;  // Of the visible packets ahead, and of the last few before them.
  std::map<double, Absence> absences_;

  std::size_t run_ = 0;  // So many of the packets ahead are to be decoded.
  std::size_t left_out_in_a_row_ = 0;
  std::optional<double> first_key_time_;
  std::optional<double> jump_time_;
  std::optional<double> seek_target_;
  bool starting_ = true;
  bool exact_ = true;
  bool has_left_out_ = false;
  bool reached_end_ = false;
  bool finished_ = false;
};

}  // namespace vidask::media
