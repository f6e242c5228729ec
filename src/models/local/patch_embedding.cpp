#include "models/local/patch_embedding.h"

#include <algorithm>

#include "base/error.h"

namespace vidask::models {

namespace {

constexpr int colours = 3;
constexpr float mid_grey = 128;

}  // namespace

PatchEmbedding::PatchEmbedding(nn::Weights& weights, const std::string& name, const Config& processor, int image_side,
                               int patch_side, int width)
    : image_side_(image_side), patch_side_(patch_side) {
  const std::vector<float> mean = processor.numbers("image_mean");
  const std::vector<float> deviation = processor.numbers("image_std");
  processor.require(mean.size() == colours, "image_mean");
  processor.require(deviation.size() == colours && std::ranges::min(deviation) > 0, "image_std");
  if (patch_side > image_side || image_side > 2048 || grid() > 128) {
    fail(ErrorCode::unsupported, "pictures of {} pixels in patches of {} are not supported", image_side, patch_side);
  }
  const int pixels = patch_side * patch_side;
  // Rounding here would lose fine detail, and the layer is small, so it stays in floats. The pixels' normalisation and
  // order are folded into it, so that a patch is a plain copy.
  projection_ =
      weights.computed_linear(name, {colours * pixels, width, Precision::full}, [&](const nn::Safetensors& tensors) {
        nn::Weights::Dense dense = nn::Weights::stack(tensors, {{name, width}}, colours * pixels);
        const std::vector<float> planar = dense.weights;
        for (int output = 0; output < width; ++output) {
          double bias = dense.bias[output];
          for (int i = 0; i < colours * pixels; ++i) {
            const int colour = i % colours;
            const float weight = planar[(output * colours + colour) * pixels + i / colours] / deviation[colour];
            dense.weights[output * colours * pixels + i] = weight / 255;
            bias += weight * (mid_grey / 255 - mean[colour]);
          }
          dense.bias[output] = static_cast<float>(bias);
        }
        return dense;
      });
}

void PatchEmbedding::embed(ThreadPool& pool, const Image& image, kernels::ConstMatrix positions,
                           kernels::Matrix rows) const {
  if (image.width != image_side_ || image.height != image_side_ ||
      std::ssize(image.rgb) != colours * image_side_ * image_side_) {
    fail(ErrorCode::usage, "the model takes pictures of {0}x{0}, not {1}x{2}", image_side_, image.width, image.height);
  }
  const int line = colours * patch_side_;
  kernels::for_row_blocks(pool, rows.rows, [&](int first, int count) {
    thread_local kernels::Buffer buffer;
    const kernels::Matrix patches = buffer.matrix(count, line * patch_side_);
    for (int row = 0; row < count; ++row) {
      const int top = (first + row) / grid() * patch_side_;
      const int left = (first + row) % grid() * patch_side_;
      for (int y = 0; y < patch_side_; ++y) {
        const std::uint8_t* source = &image.rgb[((top + y) * image_side_ + left) * colours];
        std::transform(source, source + line, patches.row(row) + y * line,
                       [](float value) { return value - mid_grey; });
      }
      std::ranges::copy(positions[first + row], rows.row(first + row));
    }
    kernels::linear(pool, patches, projection_, rows.slice(first, count), {.add_to_output = true});
  });
}

}  // namespace vidask::models
