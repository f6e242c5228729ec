#include "models/speech/spectrogram.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "models/transcriber.h"

namespace vidask::models {
namespace {

constexpr int frame_samples = 400;
constexpr int margin = frame_samples / 2;
constexpr int bins = frame_samples / 2 + 1;
constexpr float least_power = 1e-10F;

// Cosines, then sines, under a Hann window.
nn::Weights::Dense fourier_weights() {
  constexpr double turn = 2 * std::numbers::pi / frame_samples;
  nn::Weights::Dense dense{.bias = std::vector<float>(2 * bins)};
  for (int row = 0; row < 2 * bins; ++row) {
    for (int i = 0; i < frame_samples; ++i) {
      const double angle = turn * (row % bins) * i;
      dense.weights.push_back((0.5 - 0.5 * std::cos(turn * i)) * (row < bins ? std::cos(angle) : std::sin(angle)));
    }
  }
  return dense;
}

// Triangles of equal area, evenly spaced on Slaney's scale: linear up to 1000 Hz and logarithmic above.
nn::Weights::Dense band_weights(int bands) {
  constexpr double knee_hertz = 1000;
  constexpr double knee_mel = 15;
  constexpr double top_hertz = speech_sample_rate / 2.0;
  const double log_step = std::log(6.4) / 27;
  const double top_mel = knee_mel + std::log(top_hertz / knee_hertz) / log_step;
  const auto corner = [&](int index) {
    const double mel = top_mel * index / (bands + 1);
    return knee_hertz * (mel < knee_mel ? mel / knee_mel : std::exp(log_step * (mel - knee_mel)));
  };
  nn::Weights::Dense dense{.bias = std::vector<float>(bands)};
  for (int band = 0; band < bands; ++band) {
    const double low = corner(band);
    const double peak = corner(band + 1);
    const double high = corner(band + 2);
    for (int bin = 0; bin < bins; ++bin) {
      const double hertz = top_hertz * bin / (bins - 1);
      const double height = std::min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
      dense.weights.push_back(std::max(height, 0.0) * 2 / (high - low));
    }
  }
  return dense;
}

}  // namespace

Spectrogram::Spectrogram(nn::Weights& weights, int bands)
    : fourier_(weights.computed_linear("fourier", {frame_samples, 2 * bins, Precision::full},
                                       [](const nn::Safetensors&) { return fourier_weights(); })),
      bands_(weights.computed_linear("bands", {bins, bands, Precision::full},
                                     [&](const nn::Safetensors&) { return band_weights(bands); })) {}

void Spectrogram::compute(ThreadPool& pool, std::span<const float> samples, kernels::Matrix features) const {
  const int length = features.rows * frame_step;
  thread_local kernels::Buffer sound_buffer;
  float* const padded = sound_buffer.hold<float>(length + 2 * margin);
  float* const sound = padded + margin;
  std::fill(std::ranges::copy(samples, sound).out, sound + length, 0.0F);
  std::reverse_copy(sound + 1, sound + margin + 1, padded);
  std::reverse_copy(sound + length - margin - 1, sound + length - 1, sound + length);

  const int heard = std::min(features.rows, kernels::divide_up(static_cast<int>(samples.size()) + margin, frame_step));
  const kernels::ConstMatrix frames{padded, heard, frame_samples, frame_step};
  std::vector<float> peaks(heard);
  kernels::for_row_blocks(pool, heard, [&](int first, int rows) {
    thread_local kernels::Buffer spectrum_buffer;
    const kernels::Matrix spectrum = spectrum_buffer.matrix(rows, 2 * bins);
    kernels::linear(pool, frames.slice(first, rows), fourier_, spectrum);
    for (int row = 0; row < rows; ++row) {
      float* parts = spectrum.row(row);
      for (int bin = 0; bin < bins; ++bin) parts[bin] = parts[bin] * parts[bin] + parts[bins + bin] * parts[bins + bin];
    }
    kernels::linear(pool, spectrum.slice_columns(0, bins), bands_, features.slice(first, rows));
    for (int row = first; row < first + rows; ++row) {
      for (float& value : features[row]) value = std::log2(std::max(value, least_power));
      peaks[row] = features[row][kernels::index_of_largest(features[row])];
    }
  });

  // Features are a quarter of the decimal logarithm, plus one, and reach 80 dB below the peak.
  constexpr float scale = std::numbers::ln2_v<float> / std::numbers::ln10_v<float> / 4;
  const float floor = std::max(std::ranges::max(peaks) * scale - 2, std::log2(least_power) * scale) + 1;
  for (int row = 0; row < features.rows; ++row) {
    for (float& value : features[row]) value = row < heard ? std::max(value * scale + 1, floor) : floor;
  }
}

}  // namespace vidask::models
