#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "base/thread_pool.h"
#include "models/chat_model.h"
#include "models/encoders.h"
#include "models/transcriber.h"
#include "store/store.h"
#include "timeline/ledger.h"
#include "vidask/observer.h"
#include "vidask/services.h"
#include "vidask/types.h"

namespace vidask::timeline {

using models::ModelUnavailable;

// Models by name, each loaded on its first use and then kept. `Model` is models::ChatModel, FrameEncoder, TextEncoder
// or Transcriber. For one thread at a time.
class ModelShelf {
 public:
  ModelShelf(ThreadPool& pool, Precision precision, ServiceSettings services = {})
      : shared_(std::make_shared<Shared>(pool, precision)), services_(std::move(services)) {}
  // Shares the local models and the ledger of `other`.
  ModelShelf(const ModelShelf& other, ServiceSettings services)
      : shared_(other.shared_), services_(std::move(services)) {}
  ModelShelf(const ModelShelf&) = delete;
  ModelShelf& operator=(const ModelShelf&) = delete;

  ThreadPool& pool() const { return shared_->pool; }
  const ServiceSettings& services() const { return services_; }
  Ledger& ledger() const { return shared_->ledger; }
  Usage usage() const { return ledger().total(); }

  // `observer` follows downloading and packing, and can cancel the models' work until the next call.
  template <class Model>
  Model& get(const std::string& name, const Observer& observer = {});
  // A chat model behind the reply cache in `store`, which must be the same in every call.
  models::ChatModel& answering(const std::string& name, store::Store& store, const Observer& observer = {});

  // The key of the model's stored work. Loads no weights.
  template <class Model>
  std::string identity(const std::string& name, const Observer& observer = {});

  // Makes `name` stand for a model of the caller's own.
  template <class Model>
  void put(const std::string& name, std::shared_ptr<Model> model) {
    chats_.erase(name);
    std::get<Named<Model>>(shared_->loaded)[name] = std::move(model);
  }

 private:
  template <class Model>
  using Named = std::map<std::string, std::shared_ptr<Model>>;

  struct Shared {
    ThreadPool& pool;
    Precision precision;
    Observer latest_observer;
    Ledger ledger;
    std::tuple<Named<models::ChatModel>, Named<models::FrameEncoder>, Named<models::TextEncoder>,
               Named<models::Transcriber>>
        loaded;
  };

  // A chat model and its wrappers. Each may refer to those before it.
  struct Chat {
    std::unique_ptr<models::ChatModel> remote;
    std::unique_ptr<models::ChatModel> stand_in;
    models::ChatModel* bare = nullptr;
    std::unique_ptr<models::ChatModel> metered;
    std::unique_ptr<models::ChatModel> cached;
    std::unique_ptr<models::ChatModel> metered_cached;
  };

  template <class Model>
  Model& local(const std::string& name, const Observer& observer);
  Chat& chat(const std::string& name, const Observer& observer);

  std::shared_ptr<Shared> shared_;
  ServiceSettings services_;
  std::map<std::string, Chat> chats_;
};

}  // namespace vidask::timeline
