#include "timeline/model_shelf.h"

#include <type_traits>

#include "models/model_loader.h"

namespace vidask::timeline {
namespace {

template <class Model>
std::unique_ptr<Model> load(const std::string& name, const models::Runtime& runtime) {
  if constexpr (std::is_same_v<Model, models::ChatModel>) {
    return models::load_chat_model(name, runtime);
  } else if constexpr (std::is_same_v<Model, models::FrameEncoder>) {
    return models::load_frame_encoder(name, runtime);
  } else if constexpr (std::is_same_v<Model, models::TextEncoder>) {
    return models::load_text_encoder(name, runtime);
  } else {
    return models::load_transcriber(name, runtime);
  }
}

}  // namespace

template <class Model>
Model& ModelShelf::get(const std::string& name, const Observer& observer) try {
  auto& named = std::get<Named<Model>>(loaded_);
  latest_observer_ = observer;
  const auto check_cancelled = [this] { latest_observer_.throw_if_cancelled(); };
  if (!named.contains(name)) named.emplace(name, load<Model>(name, {pool_, precision_, observer, check_cancelled}));
  return *named.at(name);
} catch (const Error& error) {
  throw ModelUnavailable(error);
}

template <class Model>
std::string ModelShelf::identity(const std::string& name, const Observer& observer) try {
  const auto& named = std::get<Named<Model>>(loaded_);
  return named.contains(name) ? named.at(name)->identity() : models::identity_of(name, {pool_, precision_, observer});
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
