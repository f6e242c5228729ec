#pragma once

#include <span>

#include "models/local/local_model.h"
#include "models/speech/spectrogram.h"
#include "nn/generator.h"

namespace vidask::models {

// The network of any Whisper checkpoint.
class Whisper {
 public:
  static constexpr int positions = 1500;
  static constexpr int samples_per_position = 2 * Spectrogram::frame_step;
  static constexpr int window_samples = positions * samples_per_position;

  explicit Whisper(const LocalModel& model);

  // What the decoder attends to, for at most window_samples of sound.
  nn::Source encode(ThreadPool& pool, std::span<const float> samples) const;
  const nn::Decoder& decoder() const { return decoder_; }

 private:
  void read(nn::Weights& weights, const Config& config);

  int bands_;
  Spectrogram spectrogram_;
  kernels::Linear first_convolution_;
  kernels::Linear second_convolution_;
  kernels::ConstMatrix positions_;
  nn::Transformer encoder_;
  nn::Decoder decoder_;
  nn::WeightMemory memory_;
};

}  // namespace vidask::models
