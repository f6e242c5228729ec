#include "models/local/local_model.h"

#include <utility>

namespace vidask::models {

std::string local_identity(const Checkpoint& checkpoint, Precision precision) {
  return checkpoint.identity() + (precision == Precision::fast ? " fast" : " full");
}

LocalModel::LocalModel(Checkpoint opened, Runtime settings)
    : checkpoint(std::move(opened)), runtime(std::move(settings)), config(checkpoint.file("config.json")) {}

nn::WeightMemory LocalModel::load_weights(const std::function<void(nn::Weights&)>& read) const {
  return nn::Weights::load({checkpoint.name(), [&] { return checkpoint.weight_files(); },
                            packed_folder(checkpoint.identity()), runtime.precision},
                           runtime.pool, runtime.observer, read);
}

nn::TransformerShape read_shape(const Config& config, nn::TransformerShape defaults, const std::string& activation) {
  nn::TransformerShape shape = defaults;
  shape.layers = config.size("num_hidden_layers", defaults.layers);
  shape.width = config.size("hidden_size", defaults.width);
  shape.heads = config.size("num_attention_heads", defaults.heads);
  shape.key_heads = config.size("num_key_value_heads", shape.heads);
  shape.head_size = config.size("head_dim", shape.width / shape.heads);
  shape.hidden = config.size("intermediate_size", defaults.hidden);
  shape.activation = config.activation("hidden_act", activation);
  shape.epsilon = config.number(defaults.rms_norm ? "rms_norm_eps" : "layer_norm_eps", defaults.epsilon);
  return shape;
}

}  // namespace vidask::models
