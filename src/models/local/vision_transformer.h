#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/encoders.h"
#include "models/local/local_model.h"
#include "models/local/patch_embedding.h"
#include "nn/transformer.h"

namespace vidask::models {

// A vision transformer whose class token stands for the picture.
struct VisionLayers {
  PatchEmbedding patches;
  kernels::ConstMatrix start;  // The class token with its position, then the patches' positions.
  std::optional<kernels::Norm> first_norm;
  nn::Transformer transformer;
  std::optional<kernels::Linear> projection;
};

// The names that CLIP and SigLIP share.
nn::TransformerNames clip_names(const std::string& prefix);

// `processor` is preprocessor_config.json, and `side` is that of the square which it cuts out.
using ReadVisionLayers = std::function<VisionLayers(nn::Weights& weights, const Config& processor, int side)>;

std::unique_ptr<FrameEncoder> load_vision_transformer(const LocalModel& model, const ReadVisionLayers& read);

}  // namespace vidask::models
