#include "media/encoding.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include "base/error.h"

namespace vidask::media {

void check_encoding(int status) {
  if (status < 0) fail(ErrorCode::internal, "cannot encode a picture or sound: {}", error_text(status));
}

Owned<AVFrame> rgb_frame(const Image& image) {
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->format = AV_PIX_FMT_RGB24;
  frame->width = image.width;
  frame->height = image.height;
  check_encoding(av_frame_get_buffer(frame.get(), 0));
  av_image_copy_plane(frame->data[0], frame->linesize[0], image.rgb.data(), 3 * image.width, 3 * image.width,
                      image.height);
  return frame;
}

Owned<AVFrame> yuv_frame(const Image& image, AVColorRange range, AVColorSpace space) {
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->format = AV_PIX_FMT_YUV420P;
  frame->width = image.width;
  frame->height = image.height;
  frame->color_range = range;
  frame->colorspace = space;
  frame->chroma_location = AVCHROMA_LOC_CENTER;
  const Owned<SwsContext> scaler = own(sws_alloc_context());
  scaler->flags = SWS_BILINEAR | SWS_ACCURATE_RND;
  check_encoding(sws_scale_frame(scaler.get(), frame.get(), rgb_frame(image).get()));
  return frame;
}

}  // namespace vidask::media
