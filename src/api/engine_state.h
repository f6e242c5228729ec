#pragma once

#include <optional>
#include <utility>

#include "timeline/context.h"
#include "vidask/engine.h"

namespace vidask {

class Engine::State {
 public:
  explicit State(EngineOptions options) : options_(std::move(options)) {}

  int threads() const;
  fs::path store_folder() const;

  ThreadPool& pool();
  store::Store& store();
  timeline::Context context(const Settings& settings, const Observer& observer);

 private:
  EngineOptions options_;
  std::optional<ThreadPool> pool_;
  std::optional<timeline::ModelShelf> models_;  // After the pool, which its models use.
  std::optional<store::Store> store_;
};

}  // namespace vidask
