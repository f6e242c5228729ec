#pragma once

#include <functional>
#include <string>

#include "models/catalog.h"
#include "models/local/config.h"
#include "models/model_loader.h"
#include "nn/block.h"
#include "nn/weights.h"

namespace vidask::models {

std::string local_identity(const Checkpoint& checkpoint, Precision precision);

// What every family is built from.
struct LocalModel {
  LocalModel(Checkpoint opened, Runtime settings);

  std::string identity() const { return local_identity(checkpoint, runtime.precision); }
  nn::WeightMemory load_weights(const std::function<void(nn::Weights&)>& read) const;

  Checkpoint checkpoint;
  Runtime runtime;
  Config config;
};

// Completes `defaults` from the keys that most of transformers' configurations share.
nn::TransformerShape read_shape(const Config& config, nn::TransformerShape defaults, const std::string& activation);

}  // namespace vidask::models
