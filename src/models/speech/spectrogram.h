#pragma once

#include <span>

#include "nn/weights.h"

namespace vidask::models {

// Whisper's log-mel features.
class Spectrogram {
 public:
  static constexpr int frame_step = 160;

  Spectrogram() = default;
  Spectrogram(nn::Weights& weights, int bands);

  // `features` has a row for each frame and a column for each band. Silence fills what `samples` does not.
  void compute(ThreadPool& pool, std::span<const float> samples, kernels::Matrix features) const;

 private:
  kernels::Linear fourier_;
  kernels::Linear bands_;
};

}  // namespace vidask::models
