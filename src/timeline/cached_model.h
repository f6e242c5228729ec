#pragma once

#include "models/wrapped_model.h"
#include "store/store.h"

namespace vidask::timeline {

// Answers a request from the store if the same model has answered it before, and asks once for equal requests that
// are in flight together. Only usable replies are stored.
class CachedModel : public models::WrappedModel {
 public:
  CachedModel(models::ChatModel& model, store::Store& store) : WrappedModel(model), store_(store) {}

  void run(const std::function<std::optional<models::ChatJob>()>& next) override;

 private:
  store::Store& store_;
};

}  // namespace vidask::timeline
