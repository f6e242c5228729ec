#pragma once

#include "models/wrapped_model.h"

namespace vidask::models {

// For a dry run. It counts tokens as the model does, but never runs it: each reply is a placeholder as long as the
// request allows, so later rounds are counted at their largest.
class StandInModel : public WrappedModel {
 public:
  using WrappedModel::WrappedModel;

  EncodedImage encode(const Image& image) override;
  void run(const std::function<std::optional<ChatJob>()>& next) override;
};

}  // namespace vidask::models
