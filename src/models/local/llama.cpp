#include "models/local/llama.h"

#include "models/local/local_model.h"

namespace vidask::models {

namespace {

nn::Rotary read_rotary(const Config& config) {
  // transformers 5 renamed the section, and moved the base into it.
  const Config section = config.section(config.has("rope_scaling") ? "rope_scaling" : "rope_parameters");
  nn::Rotary rotary{.base = section.number("rope_theta", config.number("rope_theta", 10000))};
  config.require(rotary.base > 1, "rope_theta");
  const std::string key = section.has("type") ? "type" : "rope_type";
  if (section.text(key, "default") == "default") return rotary;
  section.require(section.text(key, "") == "llama3", key);
  const auto trained = static_cast<float>(section.size("original_max_position_embeddings"));
  rotary.slowing = section.number("factor");
  rotary.slowed_below = section.number("low_freq_factor") / trained;
  rotary.kept_above = section.number("high_freq_factor") / trained;
  section.require(rotary.slowing >= 1, "factor");
  section.require(rotary.kept_above > rotary.slowed_below, "high_freq_factor");
  return rotary;
}

}  // namespace

nn::Decoder read_llama(nn::Weights& weights, const Config& config, const std::string& prefix, const std::string& head) {
  const std::string type = config.text("model_type", "llama");
  config.require(type == "llama" || type == "qwen2" || type == "qwen3", "model_type");
  config.require(!config.flag("use_sliding_window", false), "use_sliding_window");
  const nn::TransformerShape shape = read_shape(config,
                                                {.layers = 32,
                                                 .width = 4096,
                                                 .heads = 32,
                                                 .hidden = 11008,
                                                 .epsilon = 1e-6F,
                                                 .rms_norm = true,
                                                 .causal = true,
                                                 .rotary = read_rotary(config)},
                                                "silu");
  nn::TransformerNames names{
      .prefix = prefix + "layers.",
      .attention = {"input_layernorm", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj"},
      .feed_norm = "post_attention_layernorm",
      .up = "mlp.up_proj",
      .down = "mlp.down_proj",
      .gate = "mlp.gate_proj",
      .final_norm = prefix + "norm"};
  if (type == "qwen3") {
    names.attention.query_norm = "self_attn.q_norm";
    names.attention.key_norm = "self_attn.k_norm";
  }
  const int vocabulary = config.size("vocab_size", 32000);
  return {.token_embeddings = weights.table(prefix + "embed_tokens.weight", vocabulary, shape.width),
          .transformer = {weights, shape, names},
          .head = weights.linear({shape.width, vocabulary, weights.precision()}, {{head, vocabulary}})};
}

}  // namespace vidask::models
