#include "models/local/clip.h"

#include "models/local/vision_transformer.h"

namespace vidask::models {

std::unique_ptr<FrameEncoder> load_clip(const LocalModel& model) {
  const bool whole = model.config.text("model_type", "") == "clip";
  const Config config = whole ? model.config.section("vision_config") : model.config;
  // A tower that was saved alone may lack the prefix, or the projection.
  const nn::Safetensors saved(model.checkpoint.weight_files());
  const std::string prefix = saved.has("embeddings.class_embedding") ? "" : "vision_model.";
  const nn::TransformerShape shape = read_shape(
      config, {.layers = 12, .width = 768, .heads = 12, .hidden = 3072, .fine_attention = true}, "quick_gelu");

  return load_vision_transformer(model, [&](nn::Weights& weights, const Config& processor, int side) {
    processor.require(side == config.size("image_size", 224), "crop_size");
    const std::string embeddings = prefix + "embeddings.";
    VisionLayers layers{.patches = {weights, embeddings + "patch_embedding", processor, side,
                                    config.size("patch_size", 32), shape.width}};
    const int rows = 1 + layers.patches.grid() * layers.patches.grid();
    layers.start = weights.computed_table("start", rows, shape.width, [&](const nn::Safetensors& tensors) {
      std::vector<float> start = tensors.read(embeddings + "position_embedding.weight", rows, shape.width);
      kernels::add(tensors.read(embeddings + "class_embedding", shape.width), start.data());
      return start;
    });
    layers.first_norm = weights.norm(prefix + "pre_layrnorm", shape.width, shape.epsilon);  // So spelled.
    layers.transformer = {weights, shape, clip_names(prefix)};
    if (saved.has("visual_projection.weight")) {
      const int outputs = model.config.size("projection_dim", 512);
      layers.projection = weights.linear({shape.width, outputs, Precision::full}, {{"visual_projection", outputs}});
    }
    return layers;
  });
}

}  // namespace vidask::models
