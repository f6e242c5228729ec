#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "timeline/parallel_converter.h"
#include "timeline/video.h"

namespace vidask::timeline {

// Loads the chat model. Throws ModelUnavailable if it reads only text.
ImageFit image_fit_of(const Context& context, const std::string& model);

// One video's frames as one chat model keeps them.
class ImageCache {
 public:
  ImageCache(const Context& context, const Video& video, std::string model);

  // Null if it is not cached.
  models::EncodedImage find(double time) const;
  // Scales the frames for the model, which this loads.
  std::vector<Image> fit(std::span<const media::Frame> frames);
  // Encodes one of those, and caches it.
  models::EncodedImage add(double time, const Image& image);

 private:
  models::ChatModel& model() const;

  const Context& context_;
  std::string model_;
  store::Track track_;
  std::optional<ParallelConverter> converter_;
};

}  // namespace vidask::timeline
