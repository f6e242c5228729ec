#include "models/local/clip.h"

#include <algorithm>

#include "models/local/vision_transformer.h"

namespace vidask::models {
namespace {

const nn::TransformerNames names{
    .prefix = "vision_model.encoder.layers.",
    .attention = {"layer_norm1", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj"},
    .feed_norm = "layer_norm2",
    .up = "mlp.fc1",
    .down = "mlp.fc2",
    .final_norm = "vision_model.post_layernorm"};

}  // namespace

std::unique_ptr<FrameEncoder> load_clip(const LocalModel& model) {
  const bool whole = model.config.text("model_type", "") == "clip";
  const Config config = whole ? model.config.section("vision_config") : model.config;
  const bool projects =
      whole || std::ranges::count(model.config.texts("architectures"), "CLIPVisionModelWithProjection") > 0;
  const nn::TransformerShape shape = read_shape(
      config, {.layers = 12, .width = 768, .heads = 12, .hidden = 3072, .fine_attention = true}, "quick_gelu");

  return load_vision_transformer(model, [&](nn::Weights& weights, const Config& processor, int side) {
    processor.require(side == config.size("image_size", 224), "crop_size");
    const std::string embeddings = "vision_model.embeddings.";
    VisionLayers layers{.patches = {weights, embeddings + "patch_embedding", processor, side,
                                    config.size("patch_size", 32), shape.width}};
    const int rows = 1 + layers.patches.grid() * layers.patches.grid();
    layers.start = weights.computed_table("start", rows, shape.width, [&](const nn::Safetensors& tensors) {
      std::vector<float> start = tensors.read(embeddings + "position_embedding.weight", rows, shape.width);
      kernels::add(tensors.read(embeddings + "class_embedding", shape.width), start.data());
      return start;
    });
    layers.first_norm = weights.norm("vision_model.pre_layrnorm", shape.width, shape.epsilon);  // So spelled.
    layers.transformer = {weights, shape, names};
    if (projects) {
      const int outputs = model.config.size("projection_dim", 512);
      layers.projection = weights.linear({shape.width, outputs, Precision::full}, {{"visual_projection", outputs}});
    }
    return layers;
  });
}

}  // namespace vidask::models
