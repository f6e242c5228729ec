#pragma once

#include <string>

#include "base/image.h"
#include "models/local/config.h"
#include "nn/weights.h"

namespace vidask::models {

// The first layer of a vision transformer: a row for each square patch of a square picture.
class PatchEmbedding {
 public:
  PatchEmbedding() = default;
  // `name` is the convolution's; `processor` is preprocessor_config.json.
  PatchEmbedding(nn::Weights& weights, const std::string& name, const Config& processor, int image_side, int patch_side,
                 int width);

  int grid() const { return image_side_ / patch_side_; }
  // Sets `rows` to each patch's embedding plus its position's.
  void embed(ThreadPool& pool, const Image& image, kernels::ConstMatrix positions, kernels::Matrix rows) const;

 private:
  int image_side_ = 0;
  int patch_side_ = 1;
  kernels::Linear projection_;
};

}  // namespace vidask::models
