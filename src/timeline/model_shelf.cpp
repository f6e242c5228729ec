#include "timeline/model_shelf.h"

#include <type_traits>

#include "models/model_loader.h"
#include "models/model_source.h"
#include "models/remote/remote_model.h"
#include "models/stand_in_model.h"
#include "timeline/cached_model.h"

namespace vidask::timeline {
namespace {

template <class Model>
std::unique_ptr<Model> load(const std::string& name, const models::Runtime& runtime) try {
  if constexpr (std::is_same_v<Model, models::ChatModel>) {
    return models::load_chat_model(name, runtime);
  } else if constexpr (std::is_same_v<Model, models::FrameEncoder>) {
    return models::load_frame_encoder(name, runtime);
  } else if constexpr (std::is_same_v<Model, models::TextEncoder>) {
    return models::load_text_encoder(name, runtime);
  } else {
    return models::load_transcriber(name, runtime);
  }
} catch (const Error& error) {
  models::fail_with_remedy(error, name);
}

}  // namespace

template <class Model>
Model& ModelShelf::local(const std::string& name, const Observer& observer) try {
  auto& named = std::get<Named<Model>>(shared_->loaded);
  shared_->latest_observer = observer;
  const auto check_cancelled = [&latest = shared_->latest_observer] { latest.throw_if_cancelled(); };
  if (!named.contains(name)) {
    named.emplace(name, load<Model>(name, {shared_->pool, shared_->precision, observer, check_cancelled}));
  }
  return *named.at(name);
} catch (const Error& error) {
  throw ModelUnavailable(error);
}

ModelShelf::Chat& ModelShelf::chat(const std::string& name, const Observer& observer) try {
  shared_->latest_observer = observer;
  if (const auto known = chats_.find(name); known != chats_.end()) return known->second;
  Chat made;
  if (const auto remote = models::remote::parse_remote_name(name)) {
    made.remote = models::remote::open_remote_model(*remote, services_, shared_->latest_observer);
  }
  made.bare = made.remote ? made.remote.get() : &local<models::ChatModel>(name, observer);
  if (services_.dry_run) {
    made.stand_in = std::make_unique<models::StandInModel>(*made.bare);
    made.bare = made.stand_in.get();
  }
  made.metered = std::make_unique<MeteredModel>(*made.bare, name, ledger());
  return chats_.emplace(name, std::move(made)).first->second;
} catch (const Error& error) {
  throw ModelUnavailable(error);
}

template <class Model>
Model& ModelShelf::get(const std::string& name, const Observer& observer) {
  if constexpr (std::is_same_v<Model, models::ChatModel>) {
    return *chat(name, observer).metered;
  } else {
    return local<Model>(name, observer);
  }
}

models::ChatModel& ModelShelf::answering(const std::string& name, store::Store& store, const Observer& observer) {
  Chat& found = chat(name, observer);
  if (!services_.reply_cache) return *found.metered;
  if (!found.cached) {
    found.cached = std::make_unique<CachedModel>(*found.bare, store);
    found.metered_cached = std::make_unique<MeteredModel>(*found.cached, name, ledger());
  }
  return *found.metered_cached;
}

template <class Model>
std::string ModelShelf::identity(const std::string& name, const Observer& observer) try {
  if (std::is_same_v<Model, models::ChatModel> && models::remote::parse_remote_name(name)) {
    return chat(name, observer).bare->identity();
  }
  const auto& named = std::get<Named<Model>>(shared_->loaded);
  return named.contains(name) ? named.at(name)->identity()
                              : models::identity_of(name, {shared_->pool, shared_->precision, observer});
} catch (const Error& error) {
  throw ModelUnavailable(error);
}

template models::ChatModel& ModelShelf::get(const std::string&, const Observer&);
template models::FrameEncoder& ModelShelf::get(const std::string&, const Observer&);
template models::TextEncoder& ModelShelf::get(const std::string&, const Observer&);
template models::Transcriber& ModelShelf::get(const std::string&, const Observer&);
template std::string ModelShelf::identity<models::ChatModel>(const std::string&, const Observer&);
template std::string ModelShelf::identity<models::FrameEncoder>(const std::string&, const Observer&);
template std::string ModelShelf::identity<models::TextEncoder>(const std::string&, const Observer&);
template std::string ModelShelf::identity<models::Transcriber>(const std::string&, const Observer&);

}  // namespace vidask::timeline
