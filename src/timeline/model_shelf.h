#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "base/thread_pool.h"
#include "models/chat_model.h"
#include "models/encoders.h"
#include "models/transcriber.h"
#include "vidask/observer.h"
#include "vidask/types.h"

namespace vidask::timeline {

// A model could not be had. That is no fault of one video, so it ends a whole batch.
class ModelUnavailable : public Error {
 public:
  explicit ModelUnavailable(const Error& cause) : Error(cause) {}
};

// Models by name, each loaded on its first use and then kept. `Model` is models::ChatModel, FrameEncoder, TextEncoder
// or Transcriber. For one thread at a time.
class ModelShelf {
 public:
  ModelShelf(ThreadPool& pool, Precision precision) : pool_(pool), precision_(precision) {}
  ModelShelf(const ModelShelf&) = delete;
  ModelShelf& operator=(const ModelShelf&) = delete;

  ThreadPool& pool() const { return pool_; }

  // `observer` follows downloading and packing, and can cancel the models' work until the next call.
  template <class Model>
  Model& get(const std::string& name, const Observer& observer = {});

  // The key of the model's stored work. Loads nothing.
  template <class Model>
  std::string identity(const std::string& name, const Observer& observer = {});

  // Makes `name` stand for a model of the caller's own.
  template <class Model>
  void put(const std::string& name, std::shared_ptr<Model> model) {
    std::get<Named<Model>>(loaded_)[name] = std::move(model);
  }

 private:
  template <class Model>
  using Named = std::map<std::string, std::shared_ptr<Model>>;

  ThreadPool& pool_;
  Precision precision_;
  Observer latest_observer_;
  std::tuple<Named<models::ChatModel>, Named<models::FrameEncoder>, Named<models::TextEncoder>,
             Named<models::Transcriber>>
      loaded_;
};

}  // namespace vidask::timeline
