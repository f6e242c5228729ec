#include "timeline/image_cache.h"

#include <utility>

namespace vidask::timeline {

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
  if (!converter_) {
    const std::optional<ImageFit> image_fit = model().image_fit();
    if (!image_fit) throw ModelUnavailable(Error(ErrorCode::usage, model_ + " reads only text, and cannot see frames"));
    converter_.emplace(*image_fit, context_.models.pool());
  }
  return converter_->convert(frames);
}

models::EncodedImage ImageCache::add(double time, const Image& image) {
  context_.observer.throw_if_cancelled();
  models::EncodedImage encoded = model().encode(image);
  context_.store.add_image(track_, time, *encoded);
  return encoded;
}

}  // namespace vidask::timeline
