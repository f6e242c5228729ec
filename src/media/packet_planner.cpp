#include "media/packet_planner.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vidask::media {
namespace {

// No codec moves a frame further than this between the order of decoding and the order of showing.
constexpr std::size_t reorder_reach = 32;
// When this much is waiting with no keyframe in sight, it is decoded rather than held.
constexpr std::size_t most_packets_ahead = 8192;
constexpr std::size_t most_bytes_ahead = std::size_t{48} << 20;
// Starting afresh empties the decoder's pipeline, which costs about as much as decoding a few packets.
constexpr std::size_t shortest_jump = 4;
constexpr double shortest_seek_seconds = 20;

}  // namespace

PacketPlanner::PacketPlanner(Container& container, const WantedTimes& wanted, bool shortcuts)
    : packets_(container, *container.video()), wanted_(wanted), shortcuts_(shortcuts) {}

std::optional<PacketPlanner::Step> PacketPlanner::next() {
  if (finished_ || !look_ahead(reorder_reach)) return std::nullopt;
  const bool planned = shortcuts_ && !must_decode_start();
  if (planned && run_ == 0) plan_run();
  if (finished_) return std::nullopt;
  run_ -= run_ > 0 ? 1 : 0;

  const bool after_jump = std::exchange(left_out_in_a_row_, 0) > 0;
  const bool shown = !planned || is_shown(ahead_.front());
  Step step{pop(), after_jump, shown};
  const Packet& packet = step.packet;
  if (after_jump) jump_time_ = packet.time;
  has_left_out_ |= !shown;
  if (exact_ && !packet.is_hidden()) {
    // Frames shown before a keyframe may refer to the packets that a jump left out, or that the file lacks.
    const bool decodable = first_key_time_ && packet.time >= jump_time_.value_or(*first_key_time_);
    if (decodable || jump_time_)
      absences_.emplace(packet.time, shown && decodable ? Absence::unexpected : Absence::left_out);
  }
  return step;
}

double PacketPlanner::slack() const { return exact_ ? time_tolerance : packets_.period() * reorder_reach / 2; }

// Whether any packet is left.
bool PacketPlanner::look_ahead(std::size_t count) {
  while (!reached_end_ && ahead_.size() <= count) {
    std::optional<Packet> packet = packets_.next();
    reached_end_ = !packet;
    if (reached_end_) break;
    exact_ &= packet->has_exact_time();
    if (!first_key_time_ && packet->is_key()) first_key_time_ = packet->time;
    if (!packet->is_hidden()) times_.insert(packet->time);
    bytes_ahead_ += packet->data->size;
    ahead_.push_back(std::move(*packet));
  }
  return !ahead_.empty();
}

Packet PacketPlanner::pop() {
  Packet packet = std::move(ahead_.front());
  ahead_.pop_front();
  bytes_ahead_ -= packet.data->size;
  if (packet.near_damage) note_losses_around(packet.time);
  while (times_.size() > ahead_.size() + reorder_reach) times_.erase(times_.begin());
  return packet;
}

void PacketPlanner::note_losses_around(double time) {
  constexpr int frames_each_way = 6;
  const double period = packets_.period();
  auto at = times_.lower_bound(time);
  for (int i = 0; i < frames_each_way && at != times_.begin(); ++i) --at;
  for (int i = 0; i < 2 * frames_each_way && at != times_.end(); ++i) {
    const double earlier = *at++;
    if (at == times_.end() || *at - earlier < 1.5 * period || packets_.is_join(earlier)) continue;
    absences_[earlier + period] = Absence::lost;
    absences_.emplace(*at, Absence::left_out);  // Bounds the loss, even if what follows is not decoded.
  }
}

// Whether a wanted frame is decoded after this keyframe but shown before it, and so needs the packets before it.
bool PacketPlanner::has_wanted_lead_in(std::size_t key) const {
  for (std::size_t i = key + 1; i < std::min(key + reorder_reach, ahead_.size()); ++i) {
    if (ahead_[i].time < ahead_[key].time && is_shown(ahead_[i])) return true;
  }
  return false;
}

bool PacketPlanner::is_shown(const Packet& packet) const {
  if (packet.is_hidden()) return false;
  const auto following = times_.upper_bound(packet.time);
  const double end = following == times_.end() ? packet.end : *following;
  const double margin = exact_ ? 0 : 2 * slack();
  const double from = std::max(packet.time - margin, seek_target_.value_or(packet.time - margin));
  return wanted_.first_from(from) < end + margin - time_tolerance;
}

bool PacketPlanner::must_decode_start() const {
  if (!starting_ || has_left_out_) return false;
  return !exact_ || !first_key_time_ || times_.empty() || wanted_.next() < std::max(*first_key_time_, *times_.begin());
}

bool PacketPlanner::wants_more() const {
  return times_.empty() || std::isfinite(wanted_.first_from(*times_.begin() - 2 * slack()));
}

// Finds the next packet to be shown, and leaves out what lies before the keyframe that it depends on.
void PacketPlanner::plan_run() {
  for (std::size_t i = 0; look_ahead(i + reorder_reach) && i < ahead_.size() && wants_more(); ++i) {
    const bool jump_pays = i >= (left_out_in_a_row_ > 0 ? 1 : shortest_jump);
    if (jump_pays && ahead_[i].is_key() && !has_wanted_lead_in(i)) {
      leave_out(std::exchange(i, 0));
      seek_if_far();
    }
    const Packet& packet = ahead_[i];
    const bool changes_codec =
        av_packet_get_side_data(packet.data.get(), AV_PKT_DATA_NEW_EXTRADATA, nullptr) != nullptr;
    const bool too_much = i >= most_packets_ahead || (i >= reorder_reach && bytes_ahead_ >= most_bytes_ahead);
    if (is_shown(packet) || changes_codec || too_much) {
      run_ = i + 1;
      return;
    }
  }
  leave_out(ahead_.size());
  finished_ = true;
}

void PacketPlanner::leave_out(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const Packet packet = pop();
    has_left_out_ = true;
    // Only the first few can be what ends a decoded frame.
    if (++left_out_in_a_row_ <= reorder_reach && !packet.is_hidden()) absences_.emplace(packet.time, Absence::left_out);
  }
}

// Called with a keyframe in front, and leaves one in front.
void PacketPlanner::seek_if_far() {
  const double here = ahead_.front().time;
  const double target = wanted_.first_from(std::max(here, seek_target_.value_or(here)));
  const bool far = std::isfinite(target) && target > packets_.end() + shortest_seek_seconds;
  if (!far || target == seek_target_ || reached_end_ || !packets_.can_seek()) return;

  seek_target_ = target;
  // Indexes may hold times of decoding, which are earlier, so a seek can land too late. Then aim further back.
  for (double back = 2 * slack();; back = 4 * back + 1) {
    leave_out(ahead_.size());
    times_.clear();
    reached_end_ = false;
    const bool moved = packets_.seek(std::max(target - back, here));
    if (moved && look_ahead(reorder_reach) && ahead_.front().is_key() && ahead_.front().time <= target - 2 * slack())
      return;
    if (target - back < here) throw ShortcutFailed();
  }
}

}  // namespace vidask::media
