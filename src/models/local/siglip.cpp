#include "models/local/siglip.h"

#include <algorithm>

#include "models/local/vision_transformer.h"

namespace vidask::models {

Siglip::Siglip(nn::Weights& weights, const LocalModel& model, int token_width) {
  const Config config = model.config.section("vision_config");
  const nn::TransformerShape shape = read_shape(
      config, {.layers = 12, .width = 1152, .heads = 16, .hidden = 3072, .epsilon = 1e-6F}, "gelu_pytorch_tanh");
  image_side_ = config.size("image_size", 224);
  merge_ = model.config.size("scale_factor", 2);
  patches_ = {weights,
              "model.vision_model.embeddings.patch_embedding",
              Config(model.checkpoint.file("preprocessor_config.json")),
              image_side_,
              config.size("patch_size", 32),
              shape.width};
  const int grid = patches_.grid();
  model.config.require(grid % merge_ == 0, "scale_factor");
  positions_ = weights.table("model.vision_model.embeddings.position_embedding.weight", grid * grid, shape.width);
  transformer_ = {weights, shape, clip_names("model.vision_model.")};
  connector_ = weights.linear({merge_ * merge_ * shape.width, token_width, weights.precision()},
                              {{"model.connector.modality_projection.proj", token_width}});
}

kernels::ConstMatrix Siglip::encode(ThreadPool& pool, const Image& image) const {
  thread_local kernels::Buffer patch_buffer;
  thread_local kernels::Buffer merged_buffer;
  thread_local kernels::Buffer token_buffer;
  const kernels::Matrix patches = patch_buffer.matrix(positions_.rows, positions_.columns);
  patches_.embed(pool, image, positions_, patches);
  transformer_.encode(pool, patches, patches.rows);

  const kernels::Matrix merged = merged_buffer.matrix(tokens(), connector_.shape.inputs);
  const int grid = patches_.grid();
  const int line = merge_ * patches.columns;
  pool.for_each(tokens(), [&](int token) {
    const int corner = token / (grid / merge_) * merge_ * grid + token % (grid / merge_) * merge_;
    for (int y = 0; y < merge_; ++y) std::copy_n(patches.row(corner + y * grid), line, merged.row(token) + y * line);
  });
  const kernels::Matrix output = token_buffer.matrix(tokens(), connector_.shape.outputs);
  kernels::linear(pool, merged, connector_, output);
  return output;
}

}  // namespace vidask::models
