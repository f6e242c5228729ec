#include "media/image_scaling.h"

#include <algorithm>

#include "base/error.h"
#include "media/encoding.h"

namespace vidask::media {

Image resized(const Image& image, int width, int height) {
  silence_ffmpeg();
  const Owned<SwsContext> scaler = own(sws_alloc_context());
  scaler->threads = 1;
  scaler->flags = SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  const Owned<AVFrame> output = own(av_frame_alloc());
  output->format = AV_PIX_FMT_RGB24;
  output->width = width;
  output->height = height;
  if (const int status = sws_scale_frame(scaler.get(), output.get(), rgb_frame(image).get()); status < 0) {
    fail(ErrorCode::unsupported, "cannot scale a picture of {}x{}: {}", image.width, image.height, error_text(status));
  }
  Image result{width, height, std::vector<std::uint8_t>(std::size_t{3} * width * height)};
  for (std::ptrdiff_t y = 0; y < height; ++y) {
    std::copy_n(output->data[0] + y * output->linesize[0], 3 * width, &result.rgb[y * 3 * width]);
  }
  return result;
}

}  // namespace vidask::media
