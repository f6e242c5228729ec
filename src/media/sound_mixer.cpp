#include "media/sound_mixer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "base/error.h"

namespace vidask::media {
namespace {

// The mix's share of the louder channel's energy. It is a quarter when the other channel is silent, so less than that
// means that the two oppose each other. The two bounds keep the choice from flickering.
constexpr double starts_cancelling = 0.05;
constexpr double stops_cancelling = 0.2;

// Files of floats can hold anything.
float in_range(float sample) { return std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F); }

}  // namespace

bool SoundMixer::suits(const AVFrame& frame) const {
  return format_ && frame.format == format_->format && frame.sample_rate == format_->sample_rate &&
         av_channel_layout_compare(&frame.ch_layout, &format_->ch_layout) == 0;
}

void SoundMixer::start(const AVFrame& frame) {
  if (!suits(frame)) {
    format_ = own(av_frame_alloc());
    format_->format = frame.format;
    format_->sample_rate = frame.sample_rate;
    checked(av_channel_layout_copy(&format_->ch_layout, &frame.ch_layout));

    AVChannelLayout wanted{}, front{};
    av_channel_layout_default(&wanted, wanted_.channels);
    av_channel_layout_default(&front, std::min(frame.ch_layout.nb_channels, 2));
    const auto make = [&](const AVChannelLayout& to, AVSampleFormat to_format, int to_rate, const AVChannelLayout& from,
                          int from_format) {
      SwrContext* made = nullptr;
      checked(swr_alloc_set_opts2(&made, &to, to_format, to_rate, &from, static_cast<AVSampleFormat>(from_format),
                                  frame.sample_rate, 0, nullptr));
      return own(made);
    };
    to_stereo_ = make(front, AV_SAMPLE_FMT_FLTP, frame.sample_rate,
                      frame.ch_layout.nb_channels <= 2 ? front : frame.ch_layout, frame.format);
    resampler_ = make(wanted, AV_SAMPLE_FMT_FLT, wanted_.rate, wanted, AV_SAMPLE_FMT_FLTP);
    if (const int channels = frame.ch_layout.nb_channels;
        channels > 2 && frame.ch_layout.order != AV_CHANNEL_ORDER_NATIVE) {
      // Channels with no names may be microphones, and a guess at a speaker layout would drop some of them.
      const std::vector<double> alike(std::size_t{2} * channels, 1 / std::sqrt(channels));
      checked(swr_set_matrix(to_stereo_.get(), alike.data(), channels));
    }
    checked(swr_init(to_stereo_.get()));
  }
  checked(swr_init(resampler_.get()));
}

std::span<const float> SoundMixer::convert(const AVFrame& frame) {
  left_.resize(frame.nb_samples);
  right_.resize(frame.nb_samples);
  const std::array planes{reinterpret_cast<std::uint8_t*>(left_.data()),
                          reinterpret_cast<std::uint8_t*>(right_.data())};
  checked(swr_convert(to_stereo_.get(), planes.data(), frame.nb_samples, frame.extended_data, frame.nb_samples));
  if (frame.ch_layout.nb_channels > 1 && wanted_.channels == 1) mix_into_left(frame.sample_rate);
  if (frame.ch_layout.nb_channels < wanted_.channels) std::ranges::copy(left_, right_.begin());
  return resample(planes.data(), frame.nb_samples);
}

std::span<const float> SoundMixer::flush() { return resampler_ ? resample(nullptr, 0) : std::span<const float>(); }

void SoundMixer::mix_into_left(int rate) {
  float left = 0, right = 0, product = 0;
  for (std::size_t i = 0; i < left_.size(); ++i) {
    left += left_[i] * left_[i];
    right += right_[i] * right_[i];
    product += left_[i] * right_[i];
  }
  if (std::isfinite(left + right)) {
    const double kept = std::exp(-2.0 * static_cast<double>(left_.size()) / rate);
    left_energy_ = left_energy_ * kept + left;
    right_energy_ = right_energy_ * kept + right;
    mix_energy_ = mix_energy_ * kept + (left + right + 2 * product) / 4;
  }
  cancelling_ =
      mix_energy_ < std::max(left_energy_, right_energy_) * (cancelling_ ? stops_cancelling : starts_cancelling);
  // Channels that cancel are alike in strength, so either will do.
  if (cancelling_) return;
  for (std::size_t i = 0; i < left_.size(); ++i) left_[i] = (left_[i] + right_[i]) / 2;
}

std::span<const float> SoundMixer::resample(const std::uint8_t* const* planes, int count) {
  const auto channels = static_cast<std::size_t>(wanted_.channels);
  const int room = checked(swr_get_out_samples(resampler_.get(), count));
  output_.resize(room * channels);
  auto* out = reinterpret_cast<std::uint8_t*>(output_.data());
  output_.resize(checked(swr_convert(resampler_.get(), &out, room, planes, count)) * channels);
  std::ranges::transform(output_, output_.begin(), in_range);
  return output_;
}

int SoundMixer::checked(int status) const {
  if (status < 0) {
    fail(ErrorCode::unsupported, "{}: cannot convert sound of {} channels at {} Hz: {}", file_name_,
         format_->ch_layout.nb_channels, format_->sample_rate, error_text(status));
  }
  return status;
}

}  // namespace vidask::media
