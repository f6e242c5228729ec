#pragma once

#include <cstdint>
#include <span>

namespace vidask::kernels {

enum class Activation { none, gelu, gelu_tanh, gelu_quick, silu };

// Layer normalisation, or with no bias RMS normalisation.
struct Norm {
  const float* weight = nullptr;
  const float* bias = nullptr;
  float epsilon = 0;
};

// `output` may be the input.
void normalise(std::span<const float> input, const Norm& norm, float* output);

void add(std::span<const float> values, float* sums);

// A few channels of a transformer's activations are far larger than the rest, and would use up all 8 bits. Flipping
// fixed signs and applying a Hadamard transform to each group, in weights and activations alike, spreads them out.
inline constexpr int rotation_size = 64;
void rotate(std::span<float> values);

inline constexpr int quantised_zero = 128;
// Returns the step: rotated value = (byte - quantised_zero) * step. `work` is as long as the input, and may be it.
float rotate_and_quantise(std::span<const float> input, float* work, std::uint8_t* bytes);

// Rotary position embedding of each head in `heads`. `turns` is as long as a head: cosines, then sines.
void turn_heads(std::span<float> heads, std::span<const float> turns);

int index_of_largest(std::span<const float> values);
float log_sum_exp(std::span<const float> values);

// IEEE half precision. Narrowing clamps to its range.
void narrow_to_half(std::span<const float> values, std::uint16_t* halves);
void widen_half(std::span<const std::uint16_t> halves, float* values);

}  // namespace vidask::kernels
