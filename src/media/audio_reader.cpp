#include "media/audio_reader.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/error.h"
#include "media/packet_reader.h"
#include "media/probe.h"
#include "media/sound_mixer.h"

namespace vidask::media {
namespace {

// Timestamps are rounded, and some are a little off. Sound that is this near to where it belongs is not moved.
constexpr double greatest_drift = 0.04;
// Decoders need some earlier sound before they give the right samples.
constexpr double warm_up = 1;

AVStream& audio_of(const Container& container) {
  if (container.audio() == nullptr) fail(ErrorCode::bad_input, "{} has no sound", container.name());
  return *container.audio();
}

}  // namespace

class AudioReader::State {
 public:
  State(const fs::path& path, double from, Observer observer, SoundFormat format)
      : container_(path, std::move(observer)),
        stream_(audio_of(container_)),
        codec_(container_.open_decoder(stream_)),
        packets_(container_, stream_),
        format_(format),
        mixer_(container_.name(), format),
        from_(from) {
    if (!(std::abs(from) <= max_duration)) fail(ErrorCode::usage, "{} is not a time in {}", from, container_.name());
  }

  std::size_t read(std::span<float> samples) {
    container_.observer().throw_if_cancelled();
    std::span<float> rest = samples;
    while (!rest.empty()) {
      const std::int64_t offset = position_ - block_start_;
      if (offset >= std::ssize(block_)) {
        if (!next_block()) break;
        continue;
      }
      const std::int64_t count =
          std::min<std::int64_t>(std::ssize(rest), offset < 0 ? -offset : std::ssize(block_) - offset);
      if (offset < 0) {
        std::fill_n(rest.begin(), count, 0.0F);
      } else {
        std::copy_n(block_.begin() + offset, count, rest.begin());
      }
      position_ += count;
      rest = rest.subspan(count);
    }
    return samples.size() - rest.size();
  }

  const Coverage& coverage() const { return coverage_; }

 private:
  bool next_block() {
    if (finished_) return false;
    block_start_ += std::ssize(block_);
    if (!decode()) {
      block_ = mixer_.flush();
      finish();
      return true;
    }

    const std::int64_t timestamp = frame_->best_effort_timestamp;
    const double time =
        timestamp == AV_NOPTS_VALUE ? next_time_.value_or(packet_time_) : container_.seconds(stream_, timestamp);
    if (!next_time_) coverage_.span.start = std::max(time, from_);
    if (!next_time_ || std::abs(time - *next_time_) > greatest_drift || !mixer_.suits(*frame_) || lost_from_) {
      mixer_.start(*frame_);
      block_start_ = std::llround((time - from_) * format_.rate) * format_.channels;
      next_time_ = time;
    }
    if (const std::optional<double> lost = std::exchange(lost_from_, std::nullopt);
        lost && time > std::max(*lost, from_)) {
      coverage_.add_damage({*lost, time});
    }
    block_ = mixer_.convert(*frame_);
    *next_time_ += static_cast<double>(frame_->nb_samples) / frame_->sample_rate;
    coverage_.span.end = std::max(coverage_.span.end, *next_time_);
    return true;
  }

  bool decode() {
    constexpr int most_failures_in_a_row = 1000;
    for (int failures = 0; failures < most_failures_in_a_row;) {
      const int status = avcodec_receive_frame(codec_.get(), frame_.get());
      if (status >= 0) return true;
      if (status == AVERROR_EOF) break;
      if (status == AVERROR(EAGAIN)) {
        failures = 0;
        feed();
      } else {
        ++failures;
        note_loss(packet_time_);
      }
    }
    return false;
  }

  void feed() {
    std::optional<Packet> packet = packets_.next();
    while (packet && packet->end < from_ - warm_up) packet = packets_.next();
    if (packet) {
      packet_time_ = packet->time;
      const bool suspect = packet->near_damage && !packets_.is_join(packet->time);
      if (suspect && next_time_ && packet->time > *next_time_ + greatest_drift) note_loss(*next_time_);
    }
    if (avcodec_send_packet(codec_.get(), packet ? packet->data.get() : nullptr) < 0) note_loss(packet_time_);
  }

  void note_loss(double time) { lost_from_ = lost_from_.value_or(std::max(time, 0.0)); }

  void finish() {
    finished_ = true;
    if (lost_from_ && !next_time_)
      fail(ErrorCode::bad_input, "none of the sound of {} can be decoded", container_.name());
    coverage_.truncated = packets_.truncated();
    // Tags and padding at the end of a file often come as one last packet that is not sound.
    if (lost_from_ && *lost_from_ < packet_time_) coverage_.add_damage({*lost_from_, packets_.end()});
  }

  Container container_;
  AVStream& stream_;
  Owned<AVCodecContext> codec_;
  PacketReader packets_;
  SoundFormat format_;
  SoundMixer mixer_;
  double from_;

  Owned<AVFrame> frame_ = own(av_frame_alloc());
  double packet_time_ = 0;
  std::optional<double> next_time_;  // Where the next frame belongs if it follows on.
  std::optional<double> lost_from_;

  std::span<const float> block_;
  std::int64_t block_start_ = 0;  // These two count samples from `from_`.
  std::int64_t position_ = 0;
  bool finished_ = false;
  Coverage coverage_;
};

AudioReader::AudioReader(const fs::path& path, double from, Observer observer, SoundFormat format)
    : state_(std::make_unique<State>(path, from, std::move(observer), format)) {}
AudioReader::AudioReader(AudioReader&&) noexcept = default;
AudioReader::~AudioReader() = default;

std::size_t AudioReader::read(std::span<float> samples) { return state_->read(samples); }

const Coverage& AudioReader::coverage() const { return state_->coverage(); }

}  // namespace vidask::media
