#include "models/local/llama.h"

#include "models/local/local_model.h"

namespace vidask::models {

nn::Decoder read_llama(nn::Weights& weights, const Config& config, const std::string& prefix, const std::string& head) {
  config.require(config.text("model_type", "llama") == "llama", "model_type");
  config.require(!config.has("rope_scaling"), "rope_scaling");
  // transformers 5 moved these into a section.
  const Config rotary = config.has("rope_parameters") ? config.section("rope_parameters") : config;
  rotary.require(rotary.text("rope_type", "default") == "default", "rope_type");
  const nn::TransformerShape shape = read_shape(config,
                                                {.layers = 32,
                                                 .width = 4096,
                                                 .heads = 32,
                                                 .hidden = 11008,
                                                 .epsilon = 1e-6F,
                                                 .rms_norm = true,
                                                 .causal = true,
                                                 .rotary_base = rotary.number("rope_theta", 10000)},
                                                "silu");
  const nn::TransformerNames names{
      .prefix = prefix + "layers.",
      .attention = {"input_layernorm", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj"},
      .feed_norm = "post_attention_layernorm",
      .up = "mlp.up_proj",
      .down = "mlp.down_proj",
      .gate = "mlp.gate_proj",
      .final_norm = prefix + "norm"};
  const int vocabulary = config.size("vocab_size", 32000);
  return {.token_embeddings = weights.table(prefix + "embed_tokens.weight", vocabulary, shape.width),
          .transformer = {weights, shape, names},
          .head = weights.linear({shape.width, vocabulary, weights.precision()}, {{head, vocabulary}})};
}

}  // namespace vidask::models
