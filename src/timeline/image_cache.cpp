#include "timeline/image_cache.h"

#include <utility>

#include "models/own_chat_model.h"

namespace vidask::timeline {

ImageFit image_fit_of(const Context& context, const std::string& model) {
  if (const auto fit = context.models.get<models::ChatModel>(model, context.observer).image_fit()) return *fit;
  const bool captions = model == context.settings.models.captioner;
  throw ModelUnavailable(
      Error(ErrorCode::usage, model + " reads only text, and cannot see frames" +
                                  (captions ? ". Name it with --llm, so that another model writes the captions" : "")));
}

ImageCache::ImageCache(const Context& context, const Video& video, std::string model)
    : context_(context),
      model_(std::move(model)),
      track_(context.store.track(video.stored, store::Track::Kind::images,
                                 context.models.identity<models::ChatModel>(model_, context.observer))) {}

models::ChatModel& ImageCache::model() const {
  return context_.models.get<models::ChatModel>(model_, context_.observer);
}

models::EncodedImage ImageCache::find(double time) const {
  std::optional<std::string> bytes = context_.store.image(track_, time);
  return bytes ? std::make_shared<const std::string>(std::move(*bytes)) : nullptr;
}

std::vector<Image> ImageCache::fit(std::span<const media::Frame> frames) {
  if (!converter_) converter_.emplace(image_fit_of(context_, model_), context_.models.pool());
  return converter_->convert(frames);
}

models::EncodedImage ImageCache::add(double time, const Image& image) {
  context_.observer.throw_if_cancelled();
  models::EncodedImage encoded = model().encode(image);
  // Such a model keeps bare pixels, which are cheap to decode again and would push costly entries out.
  if (!models::is_own_model(model_)) context_.store.add_image(track_, time, *encoded);
  return encoded;
}

}  // namespace vidask::timeline
