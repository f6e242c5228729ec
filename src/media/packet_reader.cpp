#include "media/packet_reader.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "media/probe.h"

namespace vidask::media {
namespace {

double usual_period(const Container& container, AVStream& stream) {
  constexpr double fallback = 0.04;
  const AVRational rate = av_guess_frame_rate(&container.format(), &stream, nullptr);
  return rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : fallback;
}

// A WAV written to a pipe claims the greatest length, so its last packet always seems cut.
bool is_wav_of_no_length(AVFormatContext& format) {
  if (std::string_view(format.iformat->name) != "wav" || avio_seek(format.pb, 4, SEEK_SET) < 0) return false;
  return avio_rl32(format.pb) == UINT32_MAX;
}

}  // namespace

PacketReader::PacketReader(Container& container, AVStream& stream)
    : container_(container), stream_(stream), period_(usual_period(container, stream)) {
  for (AVStream* each : container.streams()) {
    // Picture and sound stay together across a jump only if every reader sees both.
    const bool keeps_time = container.clock_may_jump() && (each == container.video() || each == container.audio());
    each->discard = each == &stream || keeps_time ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
}

std::optional<Packet> PacketReader::next() {
  Packet packet{own(av_packet_alloc())};
  AVPacket& data = *packet.data;
  if (!read(data)) return std::nullopt;

  const std::int64_t timestamp = packet.has_exact_time() ? data.pts : data.dts;
  packet.time = timestamp == AV_NOPTS_VALUE ? end() : container_.seconds(stream_, timestamp);
  packet.end =
      packet.time + (data.duration > 0 ? static_cast<double>(data.duration) * av_q2d(stream_.time_base) : period_);
  last_was_cut_ = (data.flags & AV_PKT_FLAG_CORRUPT) != 0;
  // A parser between the demuxer and us may hold packets back, so the gap can come a little after its sign.
  constexpr int parser_delay = 8;
  if (std::exchange(complained_, false) || last_was_cut_) suspect_packets_ = parser_delay;
  packet.near_damage = suspect_packets_ > 0;
  suspect_packets_ -= packet.near_damage ? 1 : 0;
  if (!packet.is_hidden()) end_ = std::max(end_.value_or(packet.end), packet.end);
  return packet;
}

bool PacketReader::read(AVPacket& packet) {
  constexpr int most_failures_in_a_row = 1000;
  AVFormatContext& format = container_.format();
  for (int failures = 0; failures < most_failures_in_a_row;) {
    av_packet_unref(&packet);
    const int status = read_packet(format, packet, complained_);
    container_.observer().throw_if_cancelled();
    // A drive or share that has gone away must not be stored as damage. EINVAL comes of an offset in a damaged file.
    if (const int error = format.pb->error; error < 0 && error != AVERROR_EOF && error != AVERROR(EINVAL)) {
      fail(ErrorCode::io, "cannot read {}: {}", container_.name(), error_text(error));
    }
    if (status == AVERROR_EOF) return false;
    if (status < 0) {
      complained_ = true;
      ++failures;
      continue;
    }
    const AVStream* stream = container_.streams()[packet.stream_index];
    if (stream == container_.video() || stream == container_.audio()) bridge_clock_jump(packet);
    // An empty packet would tell the decoder that the stream has ended.
    if (stream == &stream_ && packet.size > 0) return true;
  }
  return false;
}

void PacketReader::bridge_clock_jump(AVPacket& packet) {
  constexpr double longest_step_back = 0.5;
  constexpr double longest_pause = 10;
  const AVStream& stream = *container_.streams()[packet.stream_index];
  const double tick = av_q2d(stream.time_base);
  Clock& clock = clocks_[packet.stream_index];

  if (packet.dts != AV_NOPTS_VALUE) {
    const double raw = container_.seconds(stream, packet.dts);
    const auto follows_on = [&](double offset) {
      const double time = raw + offset;
      if (time > max_duration || (clock.last && time < *clock.last - longest_step_back)) return false;
      return !container_.clock_may_jump() || !latest_end_ || std::abs(time - *latest_end_) <= longest_pause;
    };
    if (!follows_on(clock.offset)) {
      // The other stream may have crossed this jump already.
      if (!follows_on(latest_offset_)) latest_offset_ = latest_end_.value_or(0) - raw;
      if (latest_offset_ > clock.offset) join_time_ = raw + latest_offset_;
      clock.offset = latest_offset_;
    }
    clock.last = raw + clock.offset;
    const double end = *clock.last + (packet.duration > 0 ? static_cast<double>(packet.duration) * tick : period_);
    latest_end_ = std::max(latest_end_.value_or(end), end);
  }

  const std::int64_t shift = std::llround(clock.offset / tick);
  for (std::int64_t* timestamp : {&packet.pts, &packet.dts}) {
    if (*timestamp != AV_NOPTS_VALUE) *timestamp = av_sat_add64(*timestamp, shift);
  }
  if (packet.pts != AV_NOPTS_VALUE && container_.seconds(stream, packet.pts) > max_duration) packet.pts = packet.dts;
}

bool PacketReader::can_seek() const {
  // A generic index holds only what has been read, so seeking by it is reading, or a guess from the bit rate.
  const int unindexed = AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS | AVFMT_GENERIC_INDEX;
  return (container_.format().iformat->flags & unindexed) == 0 && latest_offset_ == 0;
}

bool PacketReader::seek(double time) {
  clocks_.clear();
  latest_end_.reset();
  end_.reset();
  complained_ = last_was_cut_ = false;
  const std::int64_t timestamp = container_.timestamp(stream_, time);
  return av_seek_frame(&container_.format(), stream_.index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

bool PacketReader::truncated() const {
  constexpr double header_slack = 1;  // Writers round lengths, and count padding in them.
  const std::optional<double> own_end = container_.declared_end(stream_);
  if (last_was_cut_) return !is_wav_of_no_length(container_.format());
  if (!complained_) return own_end && end() < *own_end - header_slack;
  // Junk after a complete file draws a complaint too.
  const std::optional<double> declared = own_end ? own_end : container_.declared_end();
  return !declared || end() < *declared - 2 * period_;
}

}  // namespace vidask::media
