#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "media/audio_reader.h"
#include "media/ffmpeg.h"

namespace vidask::media {

// Turns decoded sound into the wanted format. What it returns lasts until its next call.
class SoundMixer {
 public:
  SoundMixer(std::string file_name, SoundFormat wanted) : file_name_(std::move(file_name)), wanted_(wanted) {}

  bool suits(const AVFrame& frame) const;
  // Begins a stretch of unbroken sound in this frame's format.
  void start(const AVFrame& frame);
  std::span<const float> convert(const AVFrame& frame);
  // The last few samples, which resampling holds back.
  std::span<const float> flush();

 private:
  void mix_into_left(int rate);
  std::span<const float> resample(const std::uint8_t* const* planes, int count);
  int checked(int status) const;

  std::string file_name_;
  SoundFormat wanted_;
  Owned<AVFrame> format_;  // Holds no samples.
  Owned<SwrContext> to_stereo_;
  Owned<SwrContext> resampler_;
  std::vector<float> left_, right_, output_;
  double left_energy_ = 0, right_energy_ = 0, mix_energy_ = 0;  // Over the last second or so.
  bool cancelling_ = false;
};

}  // namespace vidask::media
