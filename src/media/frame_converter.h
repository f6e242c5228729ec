#pragma once

#include <memory>
#include <optional>

#include "base/image.h"
#include "media/frame.h"

namespace vidask::media {

// Scales frames and converts them to upright sRGB. Keep one for each fit and thread: its set-up is reused for as
// long as the frames' size and format stay the same.
class FrameConverter {
 public:
  // Without a fit, images have the size at which the frame is displayed.
  explicit FrameConverter(const std::optional<ImageFit>& fit = std::nullopt);
  FrameConverter(FrameConverter&&) noexcept;
  ~FrameConverter();

  Image convert(const Frame& frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vidask::media
