#pragma once

#include <string>

#include "nn/weights.h"

namespace vidask::models {

inline constexpr int convolution_taps = 3;

// A convolution over time, as a layer whose input row is three consecutive frames. Such rows overlap in memory, so a
// view with a short stride feeds it with no copy.
inline kernels::Linear read_convolution(nn::Weights& weights, const std::string& name, int channels,
                                        kernels::LinearShape shape) {
  shape.inputs = convolution_taps * channels;
  return weights.computed_linear(name, shape, [&](const nn::Safetensors& tensors) {
    const std::vector<float> by_channel = tensors.read(name + ".weight", shape.outputs, shape.inputs);
    std::vector<float> by_tap(by_channel.size());
    for (std::size_t i = 0; i < by_channel.size(); ++i) {
      const std::size_t column = i % shape.inputs;
      by_tap[i - column + column % convolution_taps * channels + column / convolution_taps] = by_channel[i];
    }
    return nn::Weights::Dense{by_tap, tensors.read(name + ".bias", shape.outputs)};
  });
}

}  // namespace vidask::models
