#include "media/frame_decoder.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "media/picture.h"

namespace vidask::media {
namespace {

using Absence = PacketPlanner::Absence;

AVStream& video_of(const Container& container) {
  if (container.video() == nullptr) fail(ErrorCode::bad_input, "{} has no video", container.name());
  displayed_size(container, *container.video());
  return *container.video();
}

// In HEVC, a picture marked as no reference may still be one for a higher temporal layer. The count of layers is in
// the video parameter set, which starts 40 01 and has FF FF after its first two bytes.
bool has_one_temporal_layer(const AVCodecParameters& codec) {
  for (int i = 0; i + 6 <= codec.extradata_size; ++i) {
    const std::uint8_t* at = codec.extradata + i;
    if (at[0] == 0x40 && at[1] == 0x01 && at[4] == 0xff && at[5] == 0xff) return (at[3] & 0x0e) == 0;
  }
  return false;
}

bool can_skip_unreferenced(const AVCodecParameters& codec) {
  // The two fields of a frame may come as two packets, of which only one would seem to be wanted.
  if (codec.field_order != AV_FIELD_PROGRESSIVE && codec.field_order != AV_FIELD_UNKNOWN) return false;
  return codec.codec_id == AV_CODEC_ID_H264 || codec.codec_id == AV_CODEC_ID_MPEG2VIDEO ||
         (codec.codec_id == AV_CODEC_ID_HEVC && has_one_temporal_layer(codec));
}

bool has_errors(const AVFrame& frame) {
  return frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
}

bool stands_alone(const AVFrame& frame) {
  return frame.pict_type == AV_PICTURE_TYPE_I || frame.pict_type == AV_PICTURE_TYPE_NONE;
}

}  // namespace

FrameDecoder::FrameDecoder(const fs::path& path, const WantedTimes& wanted, bool shortcuts, int threads,
                           const Observer& observer)
    : container_(path, observer),
      stream_(video_of(container_)),
      codec_(container_.open_decoder(stream_, threads)),
      planner_(container_, wanted, shortcuts),
      can_skip_unreferenced_(can_skip_unreferenced(*stream_.codecpar)) {}

std::optional<Frame> FrameDecoder::next() {
  if (!std::exchange(started_, true)) {
    held_ = decode();
    if (!held_) {
      if (first_packet_time_ || !planner_.has_left_out()) {
        fail(ErrorCode::bad_input, "not one frame of {} can be decoded", container_.name());
      }
      finish();
      return std::nullopt;
    }
    coverage_.span.start = held_->time;
    settle_absences({nullptr, -HUGE_VAL}, held_->time);
  }
  if (!held_) return std::nullopt;

  std::optional<Decoded> following = decode();
  Decoded frame = *std::exchange(held_, std::move(following));
  const double end = settle_absences(frame, held_ ? std::optional(held_->time) : std::nullopt);
  coverage_.span.end = end;
  if (!held_) finish();
  return Frame(make_picture(container_, stream_, std::move(frame.frame)), frame.time, end);
}

std::optional<FrameDecoder::Decoded> FrameDecoder::decode() {
  while (Owned<AVFrame> frame = receive()) {
    double time = time_of(*frame);
    if (landing_time_) {
      if (planner_.has_exact_times() && time < *landing_time_ - time_tolerance) continue;
      if (time > *landing_time_ + planner_.slack() || !stands_alone(*frame)) throw ShortcutFailed();
      landing_time_.reset();
    }
    if (held_ && time <= held_->time + 2 * time_tolerance) {
      // Then the packets' times are not the frames', and the wrong packets may have been left out.
      if (time < held_->time && planner_.has_exact_times() && planner_.has_left_out()) throw ShortcutFailed();
      time = held_->time + planner_.packets().period() / 16;
    }
    planner_.note_first_frame();
    const double length = static_cast<double>(frame->duration) * av_q2d(stream_.time_base);
    return Decoded{std::move(frame), time, length > 0 ? length : planner_.packets().period()};
  }
  return std::nullopt;
}

Owned<AVFrame> FrameDecoder::receive() {
  constexpr int most_failures_in_a_row = 1000;
  Owned<AVFrame> frame = own(av_frame_alloc());
  for (int failures = 0;;) {
    container_.observer().throw_if_cancelled();
    const int status = avcodec_receive_frame(codec_.get(), frame.get());
    if (status >= 0) return frame;
    if (status == AVERROR(EAGAIN)) {
      failures = 0;
      feed();
    } else if (status != AVERROR_EOF && ++failures < most_failures_in_a_row) {
      note_error();
    } else {
      if (landing_time_) throw ShortcutFailed();
      if (!waiting_) return nullptr;
      avcodec_flush_buffers(codec_.get());
      waiting_->after_jump = false;
      landing_time_ = waiting_->packet.is_hidden() ? std::nullopt : std::optional(waiting_->packet.time);
    }
  }
}

void FrameDecoder::feed() {
  if (!waiting_) waiting_ = planner_.next();
  if (!waiting_ || waiting_->after_jump) {
    if (avcodec_send_packet(codec_.get(), nullptr) < 0) note_error();
    return;
  }
  const PacketPlanner::Step step = *std::exchange(waiting_, std::nullopt);
  if (!first_packet_time_) first_packet_time_ = step.packet.time;
  const bool skippable = !step.shown && !step.packet.is_key() && can_skip_unreferenced_ && planner_.has_exact_times();
  codec_->skip_frame = skippable ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
  if (avcodec_send_packet(codec_.get(), step.packet.data.get()) < 0) note_error();
}

// A decoder does not say which frame failed; settle_absences works that out where it can.
void FrameDecoder::note_error() {
  if (held_ && !landing_time_ && !first_error_time_) first_error_time_ = held_->time;
}

double FrameDecoder::time_of(const AVFrame& frame) {
  if (frame.best_effort_timestamp == AV_NOPTS_VALUE) {
    return landing_time_.value_or(held_ ? held_->time + held_->length : first_packet_time_.value_or(0));
  }
  const double time = container_.seconds(stream_, frame.best_effort_timestamp);
  // Without a time of its own a frame gets that of the packet that pushed it out, a few frames after its own.
  if (!held_ && !planner_.has_exact_times()) {
    decoding_delay_ =
        std::clamp(time - first_packet_time_.value_or(0), 0.0, codec_->has_b_frames * planner_.packets().period());
  }
  return time - decoding_delay_;
}

// Returns the frame's end, and records as damage the frames that should have followed it.
double FrameDecoder::settle_absences(const Decoded& frame, std::optional<double> next_time) {
  // In other codecs a sound packet may give no frame: it updates a reference, or holds one field.
  const AVCodecID codec = codec_->codec_id;
  const bool frame_per_packet = codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC;
  const bool absence_is_loss = first_error_time_ || (frame_per_packet && can_skip_unreferenced_);

  std::optional<double> end;
  std::optional<double> lost_from;
  std::vector<TimeSpan> losses;
  std::map<double, Absence>& absences = planner_.absences();
  const auto last = absences.lower_bound(next_time.value_or(HUGE_VAL) - time_tolerance);
  for (auto it = absences.begin(); it != last; it = absences.erase(it)) {
    const auto [time, absence] = *it;
    if (time <= frame.time + time_tolerance || (absence == Absence::unexpected && !absence_is_loss)) continue;
    end = end.value_or(time);
    if (absence != Absence::left_out) {
      lost_from = lost_from.value_or(time);
    } else if (lost_from) {
      losses.push_back({*std::exchange(lost_from, std::nullopt), time});
    }
  }
  if (lost_from) losses.push_back({*lost_from, next_time.value_or(planner_.packets().end())});

  end = end.value_or(next_time.value_or(frame.time + frame.length));
  if (frame.frame && has_errors(*frame.frame)) coverage_.add_damage({frame.time, *end});
  for (const TimeSpan loss : losses) coverage_.add_damage(loss);
  return *end;
}

void FrameDecoder::finish() {
  const PacketReader& packets = planner_.packets();
  if (planner_.reached_end()) {
    coverage_.truncated = packets.truncated();
    // Frames are stored out of order, so a cut also takes some from just before it. That is no further damage.
    if (coverage_.truncated) {
      std::erase_if(coverage_.damaged, [&](TimeSpan lost) { return lost.start > packets.end() - 1; });
    }
    if (planner_.has_left_out()) coverage_.span.end = std::max(coverage_.span.end, packets.end());
  }
  if (first_error_time_ && !coverage_.partial()) {
    coverage_.add_damage({*first_error_time_, *first_error_time_ + packets.period()});
  }
}

}  // namespace vidask::media
