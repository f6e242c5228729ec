#include "models/local/vision_transformer.h"

#include <algorithm>

namespace vidask::models {
namespace {

// Early files give each size as a bare number.
int length_in(const Config& processor, const std::string& key, const std::string& part) {
  return processor.section(key).has(part) ? processor.section(key).size(part) : processor.size(key);
}

class VisionTransformer final : public FrameEncoder {
 public:
  VisionTransformer(const LocalModel& model, const ReadVisionLayers& read) : model_(model) {
    const Config processor(model.checkpoint.file("preprocessor_config.json"));
    const int side = length_in(processor, "crop_size", "height");
    fit_ = {side, side, length_in(processor, "size", "shortest_edge"), ImageFit::Filter::bicubic};
    processor.require(fit_.short_side >= side && fit_.short_side <= 4096, "size");
    memory_ = model.load_weights([&](nn::Weights& weights) { layers_ = read(weights, processor, side); });
  }

  std::string identity() const override { return model_.identity(); }
  ImageFit image_fit() const override { return fit_; }

  std::vector<Embedding> embed(std::span<const Image> images) override {
    ThreadPool& pool = model_.runtime.pool;
    std::vector<Embedding> embeddings(images.size());
    const auto embed_one = [&](std::size_t i) { embeddings[i] = embedding_of(images[i]); };
    // A frame for each thread needs no waiting between layers. The frames left over are each shared out.
    const std::size_t whole_rounds = images.size() - images.size() % pool.size();
    pool.for_each(whole_rounds, embed_one);
    for (std::size_t i = whole_rounds; i < images.size(); ++i) embed_one(i);
    return embeddings;
  }

 private:
  Embedding embedding_of(const Image& image) const {
    ThreadPool& pool = model_.runtime.pool;
    const auto& [patches, start, first_norm, transformer, projection] = layers_;
    thread_local kernels::Buffer buffer;
    const kernels::Matrix rows = buffer.matrix(start.rows, start.columns);
    std::ranges::copy(start[0], rows.data);
    patches.embed(pool, image, start.slice(1, rows.rows - 1), rows.slice(1, rows.rows - 1));
    for (int row = 0; first_norm && row < rows.rows; ++row) kernels::normalise(rows[row], *first_norm, rows.row(row));
    const kernels::Matrix token = transformer.encode(pool, rows, 1);
    if (!projection) return unit_length(token[0]);
    Embedding projected(projection->shape.outputs);
    kernels::linear(pool, token, *projection, {projected.data(), 1, projection->shape.outputs});
    return unit_length(projected);
  }

  LocalModel model_;
  ImageFit fit_;
  nn::WeightMemory memory_;
  VisionLayers layers_;
};

}  // namespace

nn::TransformerNames clip_names(const std::string& prefix) {
  return {
      .prefix = prefix + "encoder.layers.",
      .attention = {"layer_norm1", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj"},
      .feed_norm = "layer_norm2",
      .up = "mlp.fc1",
      .down = "mlp.fc2",
      .final_norm = prefix + "post_layernorm"};
}

std::unique_ptr<FrameEncoder> load_vision_transformer(const LocalModel& model, const ReadVisionLayers& read) {
  return std::make_unique<VisionTransformer>(model, read);
}

}  // namespace vidask::models
