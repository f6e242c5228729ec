#include "nn/block.h"

#include <format>

namespace vidask::nn {

Block::Block(Weights& weights, const TransformerShape& shape, const TransformerNames& names, int layer) {
  const auto whole = [&](const std::string& name) {
    return name.empty() ? name : std::format("{}{}.{}", names.prefix, layer, name);
  };
  const auto norm = [&](const std::string& name) {
    return weights.norm(whole(name), shape.width, shape.epsilon, !shape.rms_norm);
  };
  const auto stacked = [&](std::vector<Weights::Part> parts) {
    int outputs = 0;
    for (Weights::Part& part : parts) {
      part.name = whole(part.name);
      outputs += part.rows;
    }
    return weights.linear({shape.width, outputs, weights.precision()}, parts);
  };
  const auto back_to_width = [&](int inputs, const std::string& name, const std::string& scale) {
    return weights.linear({inputs, shape.width, weights.precision()}, {{whole(name), shape.width}}, whole(scale));
  };
  const int queries = shape.query_width();
  const int keys = shape.key_width();

  const AttentionNames& own = names.attention;
  attention = {norm(own.norm), stacked({{own.query, queries}, {own.key, keys}, {own.value, keys}}),
               back_to_width(queries, own.output, own.output_scale)};
  if (const AttentionNames& cross = names.cross_attention; !cross.query.empty()) {
    cross_attention = {norm(cross.norm), stacked({{cross.query, queries}}),
                       back_to_width(queries, cross.output, cross.output_scale)};
    cross_keys_and_values = stacked({{cross.key, keys}, {cross.value, keys}});
  }

  const bool gated = !names.gate.empty();
  std::vector<Weights::Part> up{{whole(names.up), shape.hidden}};
  if (gated) up.insert(up.begin(), {whole(names.gate), shape.hidden});
  feed_forward = {norm(names.feed_norm),
                  weights.linear({shape.width, shape.hidden, weights.precision(), shape.activation, gated}, up),
                  back_to_width(shape.hidden, names.down, names.down_scale)};
}

}  // namespace vidask::nn
