#pragma once

#include <array>
#include <span>

#include "base/thread_pool.h"
#include "nn/weights.h"

namespace vidask::models {

inline constexpr int chunk_samples = 512;

// Silero's network: how likely each chunk of 16 kHz sound is to hold speech.
class VoiceDetector {
 public:
  static constexpr int context_samples = 64;
  static constexpr int width = 128;

  // What one call leaves for the next.
  struct State {
    std::array<float, context_samples> context{};
    std::array<float, width> hidden{};
    std::array<float, width> cell{};
  };

  explicit VoiceDetector(ThreadPool& pool);

  // `samples` holds a whole chunk for each of `chances`.
  void rate(std::span<const float> samples, State& state, std::span<float> chances) const;

 private:
  void compute_gates(const float* samples, const float* context, kernels::Matrix gates) const;
  float step(std::span<float> gates, State& state) const;

  ThreadPool& pool_;
  kernels::Linear spectrum_;
  std::array<kernels::Linear, 4> convolutions_;
  kernels::Linear input_gates_;
  kernels::Linear hidden_gates_;
  kernels::ConstMatrix output_weights_;
  kernels::ConstMatrix output_bias_;
  nn::WeightMemory memory_;
};

}  // namespace vidask::models
