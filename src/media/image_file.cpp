#include "media/image_file.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include "base/error.h"
#include "base/text.h"
#include "media/ffmpeg.h"
#include "media/language.h"

namespace vidask::media {
namespace {

void check(int status) {
  if (status < 0) fail(ErrorCode::internal, "cannot encode an image: {}", error_text(status));
}

Owned<AVFrame> rgb_frame(const Image& image) {
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->format = AV_PIX_FMT_RGB24;
  frame->width = image.width;
  frame->height = image.height;
  check(av_frame_get_buffer(frame.get(), 0));
  av_image_copy_plane(frame->data[0], frame->linesize[0], image.rgb.data(), 3 * image.width, 3 * image.width,
                      image.height);
  return frame;
}

// JPEG's colours: BT.601 at full range.
Owned<AVFrame> jpeg_frame(const AVFrame& rgb) {
  constexpr int quantiser = 2;  // On FFmpeg's scale, where 2 is fine and 31 is coarse.
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->format = AV_PIX_FMT_YUV420P;
  frame->width = rgb.width;
  frame->height = rgb.height;
  frame->color_range = AVCOL_RANGE_JPEG;
  frame->colorspace = AVCOL_SPC_BT470BG;
  frame->chroma_location = AVCHROMA_LOC_CENTER;
  const Owned<SwsContext> scaler = own(sws_alloc_context());
  scaler->flags = SWS_BILINEAR | SWS_ACCURATE_RND;
  check(sws_scale_frame(scaler.get(), frame.get(), &rgb));
  frame->quality = quantiser * FF_QP2LAMBDA;
  return frame;
}

}  // namespace

std::string encode_image(const Image& image, ImageFormat format) {
  if (image.width < 1 || image.height < 1 || image.rgb.size() != std::size_t{3} * image.width * image.height) {
    fail(ErrorCode::usage, "an image of {}x{} cannot have {} bytes", image.width, image.height, image.rgb.size());
  }
  silence_ffmpeg();
  const bool jpeg = format == ImageFormat::jpeg;
  const Owned<AVFrame> frame = jpeg ? jpeg_frame(*rgb_frame(image)) : rgb_frame(image);

  const AVCodec* codec = avcodec_find_encoder(jpeg ? AV_CODEC_ID_MJPEG : AV_CODEC_ID_PNG);
  const Owned<AVCodecContext> encoder = own(avcodec_alloc_context3(codec));
  encoder->width = frame->width;
  encoder->height = frame->height;
  encoder->pix_fmt = static_cast<AVPixelFormat>(frame->format);
  encoder->color_range = AVCOL_RANGE_JPEG;
  encoder->time_base = {1, 1};
  encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
  encoder->compression_level = 2;  // For PNG: higher levels take several times as long and save little.
  check(avcodec_open2(encoder.get(), codec, nullptr));

  const Owned<AVPacket> packet = own(av_packet_alloc());
  check(avcodec_send_frame(encoder.get(), frame.get()));
  check(avcodec_send_frame(encoder.get(), nullptr));
  check(avcodec_receive_packet(encoder.get(), packet.get()));
  return {packet->data, packet->data + packet->size};
}

void save_image(const Image& image, const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
    fail(ErrorCode::usage, "{}: an image's name must end in .jpg, .jpeg or .png", path.string());
  }
  replace_file(path, encode_image(image, extension == ".png" ? ImageFormat::png : ImageFormat::jpeg));
}

}  // namespace vidask::media
