#include "models/speech/whisper.h"

#include <algorithm>

#include "models/speech/convolution.h"

namespace vidask::models {
namespace {

nn::AttentionNames attention_names(const std::string& name) {
  return {name + "_layer_norm", name + ".q_proj", name + ".k_proj", name + ".v_proj", name + ".out_proj"};
}

// The defaults are those of transformers, which describe the tiny model.
nn::Transformer read_half(nn::Weights& weights, const Config& config, const std::string& half) {
  const bool decodes = half == "decoder";
  const int width = config.size("d_model", 384);
  const int heads = config.size(half + "_attention_heads", 6);
  return {weights,
          {.layers = config.size(half + "_layers", 4),
           .width = width,
           .heads = heads,
           .key_heads = heads,
           .head_size = width / heads,
           .hidden = config.size(half + "_ffn_dim", 1536),
           .activation = config.activation("activation_function", "gelu"),
           .causal = decodes},
          {.prefix = "model." + half + ".layers.",
           .attention = attention_names("self_attn"),
           .cross_attention = decodes ? attention_names("encoder_attn") : nn::AttentionNames{},
           .feed_norm = "final_layer_norm",
           .up = "fc1",
           .down = "fc2",
           .final_norm = "model." + half + ".layer_norm"}};
}

}  // namespace

Whisper::Whisper(const LocalModel& model) : bands_(model.config.size("num_mel_bins", 80)) {
  const Config& config = model.config;
  config.require(config.size("max_source_positions", positions) == positions, "max_source_positions");
  config.require(config.size("max_target_positions", 448) >= 16, "max_target_positions");
  memory_ = model.load_weights([&](nn::Weights& weights) { read(weights, config); });
}

void Whisper::read(nn::Weights& weights, const Config& config) {
  encoder_ = read_half(weights, config, "encoder");
  const int width = encoder_.shape().width;
  const kernels::LinearShape convolution{
      .outputs = width, .precision = weights.precision(), .activation = kernels::Activation::gelu};
  first_convolution_ = read_convolution(weights, "model.encoder.conv1", bands_, convolution);
  second_convolution_ = read_convolution(weights, "model.encoder.conv2", width, convolution);
  spectrogram_ = {weights, bands_};
  positions_ = weights.table("model.encoder.embed_positions.weight", positions, width);

  const int vocabulary = config.size("vocab_size", 51865);
  const std::string tokens = "model.decoder.embed_tokens";
  decoder_ = {.token_embeddings = weights.table(tokens + ".weight", vocabulary, width),
              .position_embeddings = weights.table("model.decoder.embed_positions.weight",
                                                   config.size("max_target_positions", 448), width),
              .transformer = read_half(weights, config, "decoder"),
              .head = weights.linear({width, vocabulary, weights.precision()},
                                     {{config.flag("tie_word_embeddings", true) ? tokens : "proj_out", vocabulary}})};
}

nn::Source Whisper::encode(ThreadPool& pool, std::span<const float> samples) const {
  constexpr int frames = 2 * positions;
  const int width = positions_.columns;
  // Convolves frames that stand between two rows of padding.
  const auto convolve = [&](kernels::Matrix padded, int step, const kernels::Linear& layer, kernels::Matrix output) {
    std::ranges::fill(padded[0], 0.0F);
    std::ranges::fill(padded[frames + 1], 0.0F);
    const kernels::ConstMatrix windows{padded.data, output.rows, layer.shape.inputs, step * padded.stride};
    kernels::for_row_blocks(pool, output.rows, [&](int first, int rows) {
      kernels::linear(pool, windows.slice(first, rows), layer, output.slice(first, rows));
    });
  };

  thread_local kernels::Buffer feature_buffer;
  thread_local kernels::Buffer widened_buffer;
  thread_local kernels::Buffer row_buffer;
  const kernels::Matrix features = feature_buffer.matrix(frames + 2, bands_);
  const kernels::Matrix widened = widened_buffer.matrix(frames + 2, width);
  const kernels::Matrix rows = row_buffer.matrix(positions, width);
  spectrogram_.compute(pool, samples, features.slice(1, frames));
  convolve(features, 1, first_convolution_, widened.slice(1, frames));
  convolve(widened, 2, second_convolution_, rows);
  kernels::add({positions_.data, std::size_t{positions} * width}, rows.data);
  return decoder_.transformer.new_source(pool, encoder_.encode(pool, rows, positions));
}

}  // namespace vidask::models
