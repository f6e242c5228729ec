#pragma once

#include <map>
#include <string>

#include "models/wrapped_model.h"
#include "vidask/services.h"

namespace vidask::timeline {

// The requests that chat models have answered.
class Ledger {
 public:
  void record(const std::string& name, const models::ChatModel& model, const std::string& subject,
              const models::Reply& reply);
  void clear() { by_subject_.clear(); }

  Usage total() const;
  // Takes out those with this ChatRequest::subject.
  Usage take(const std::string& subject);

 private:
  std::map<std::string, Usage> by_subject_;
};

// Records each of a model's replies under `name`.
class MeteredModel : public models::WrappedModel {
 public:
  MeteredModel(models::ChatModel& model, std::string name, Ledger& ledger)
      : WrappedModel(model), name_(std::move(name)), ledger_(ledger) {}

  void run(const std::function<std::optional<models::ChatJob>()>& next) override;

 private:
  std::string name_;
  Ledger& ledger_;
};

}  // namespace vidask::timeline
