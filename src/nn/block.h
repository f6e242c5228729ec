#pragma once

#include <string>

#include "kernels/linear.h"
#include "nn/weights.h"

namespace vidask::nn {

// Rotary positions. Llama 3 reaches a longer context by slowing the channels that turn slowly.
struct Rotary {
  float base = 0;  // 0 for none.
  float slowing = 1;
  // In turns for each position. Between the two, the slowing fades out.
  float slowed_below = 0;
  float kept_above = 0;

  // In radians for each position, of one of a head's pairs of channels.
  float frequency(int pair, int pairs) const;
};

// Everything in which the supported transformers differ.
struct TransformerShape {
  int layers = 0;
  int width = 0;
  int heads = 0;
  int key_heads = 0;
  int head_size = 0;
  int hidden = 0;
  kernels::Activation activation = kernels::Activation::gelu;
  float epsilon = 1e-5F;
  bool rms_norm = false;
  bool norm_after = false;  // As in BERT: each sum is normalised, in place of each branch's input.
  bool causal = false;
  Rotary rotary;
  bool fine_attention = false;  // At fast precision, 16 bits in place of an encoder's 8.

  int query_width() const { return heads * head_size; }
  int key_width() const { return key_heads * head_size; }
};

struct AttentionNames {
  std::string norm, query, key, value, output;
  std::string output_scale;          // May be empty.
  std::string query_norm, key_norm;  // Of each head; may both be empty.
};

// A block's tensors are named prefix + number + "." + these.
struct TransformerNames {
  std::string prefix;
  AttentionNames attention;
  AttentionNames cross_attention;  // May be empty.
  std::string feed_norm, up, down;
  std::string gate, down_scale;  // May be empty.
  std::string final_norm;        // A whole name; may be empty.
};

// One residual branch: norm, a layer in, something between, and a layer out.
struct Branch {
  kernels::Norm norm;
  kernels::Linear in;
  kernels::Linear out;
};

struct Block {
  Block(Weights& weights, const TransformerShape& shape, const TransformerNames& names, int layer);

  Branch attention;                    // `in` gives queries, keys and values.
  kernels::Norm query_norm, key_norm;  // With no weights for none.
  Branch cross_attention;              // `in` gives queries.
  kernels::Linear cross_keys_and_values;
  Branch feed_forward;
};

}  // namespace vidask::nn
