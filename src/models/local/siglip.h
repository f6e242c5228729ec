#pragma once

#include "models/local/local_model.h"
#include "models/local/patch_embedding.h"
#include "nn/transformer.h"

namespace vidask::models {

// SmolVLM's eyes: a SigLIP encoder, whose patches are joined in squares and projected to the language model's width.
class Siglip {
 public:
  Siglip(nn::Weights& weights, const LocalModel& model, int token_width);

  int image_side() const { return image_side_; }
  int tokens() const { return positions_.rows / (merge_ * merge_); }
  // Valid until this thread's next call.
  kernels::ConstMatrix encode(ThreadPool& pool, const Image& image) const;

 private:
  int image_side_ = 0;
  int merge_ = 1;
  PatchEmbedding patches_;
  kernels::ConstMatrix positions_;
  nn::Transformer transformer_;
  kernels::Linear connector_;
};

}  // namespace vidask::models
