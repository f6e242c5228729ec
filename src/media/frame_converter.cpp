#include "media/frame_converter.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/error.h"
#include "media/picture.h"
#include "media/probe.h"
#include "media/tone_mapper.h"

namespace vidask::media {
namespace {

void check_fit(const ImageFit& fit) {
  const int longest = std::max(fit.width, fit.height);
  if (std::min(fit.width, fit.height) < 1 || longest > max_frame_side ||
      (fit.short_side != 0 && fit.short_side < longest)) {
    fail(ErrorCode::usage, "cannot fit frames to {}x{} from a short side of {}", fit.width, fit.height, fit.short_side);
  }
}

// The upright size that the whole frame is scaled to, before its centre is cut out.
Size scaled_size(Size displayed, const std::optional<ImageFit>& fit) {
  if (!fit) return displayed;
  if (fit->is_bound) {
    const double scale = std::min({1.0, 1.0 * fit->width / displayed.width, 1.0 * fit->height / displayed.height});
    const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
    return {scaled(displayed.width), scaled(displayed.height)};
  }
  if (fit->short_side == 0) return {fit->width, fit->height};
  const std::int64_t short_side = std::min(displayed.width, displayed.height);
  const std::int64_t width = std::int64_t{displayed.width} * fit->short_side / short_side;
  const std::int64_t height = std::int64_t{displayed.height} * fit->short_side / short_side;
  if (width * height > max_frame_pixels) {
    fail(ErrorCode::limit, "a frame of {}x{} is too narrow to scale", displayed.width, displayed.height);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

// One pass of swscale, into a frame that is used again.
class Scaler {
 public:
  explicit Scaler(unsigned flags) : context_(own(sws_alloc_context())) {
    context_->threads = 1;
    context_->flags = flags;
    if ((flags & SWS_BICUBIC) != 0) {
      // Catmull-Rom, as in Pillow.
      context_->scaler_params[0] = 0;
      context_->scaler_params[1] = 0.5;
    }
  }

  const AVFrame& scale(const AVFrame& frame, Size size, AVPixelFormat format) {
    if (!output_ || output_->format != format || Size{output_->width, output_->height} != size) {
      output_ = own(av_frame_alloc());
      output_->format = format;
      output_->width = size.width;
      output_->height = size.height;
      if (av_frame_get_buffer(output_.get(), 0) < 0) throw std::bad_alloc();
    }
    const int status = sws_scale_frame(context_.get(), output_.get(), &frame);
    if (status < 0) {
      fail(ErrorCode::unsupported, "cannot convert {}x{} frames of {}: {}", frame.width, frame.height,
           av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format)), error_text(status));
    }
    return *output_;
  }

 private:
  Owned<SwsContext> context_;
  Owned<AVFrame> output_;
};

unsigned flags_for(ImageFit::Filter filter) {
  using enum ImageFit::Filter;
  return (filter == bicubic   ? SWS_BICUBIC
          : filter == lanczos ? SWS_LANCZOS
                              : SWS_AREA) |
         SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
}

// The frame as swscale should see it: one field if it is interlaced, and with no colours to map.
Owned<AVFrame> scaler_input(const AVFrame& frame) {
  Owned<AVFrame> input = own(av_frame_clone(&frame));
  input->color_primaries = AVCOL_PRI_UNSPECIFIED;
  input->color_trc = AVCOL_TRC_UNSPECIFIED;
  av_frame_side_data_free(&input->side_data, &input->nb_side_data);
  if (sws_test_colorspace(input->colorspace, 0) == 0) input->colorspace = AVCOL_SPC_UNSPECIFIED;
  input->flags &= ~AV_FRAME_FLAG_INTERLACED;
  if ((frame.flags & AV_FRAME_FLAG_INTERLACED) != 0 && frame.height >= 4) {
    const bool bottom_first = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) == 0;
    for (int plane = 0; plane < av_pix_fmt_count_planes(static_cast<AVPixelFormat>(frame.format)); ++plane) {
      if (bottom_first) input->data[plane] += input->linesize[plane];
      input->linesize[plane] *= 2;
    }
    input->height = frame.height / 4 * 2;
  }
  return input;
}

// Cuts the centre out of planar G, B, R and turns it upright. `write` takes red, green, blue and where to put them.
template <class Channel, class Write>
void gather(const AVFrame& planes, Orientation orientation, Image& image, const Write& write) {
  const Size whole = orientation.turn({planes.width, planes.height});
  const auto [first, x_step, y_step] = orientation.walk(whole, planes.linesize[0] / static_cast<int>(sizeof(Channel)));
  const std::ptrdiff_t corner =
      first + (whole.width - image.width) / 2 * x_step + (whole.height - image.height) / 2 * y_step;
  const auto* green = reinterpret_cast<const Channel*>(planes.data[0]);
  const auto* blue = reinterpret_cast<const Channel*>(planes.data[1]);
  const auto* red = reinterpret_cast<const Channel*>(planes.data[2]);
  std::uint8_t* out = image.rgb.data();
  for (int y = 0; y < image.height; ++y) {
    std::ptrdiff_t at = corner + y * y_step;
    for (const std::uint8_t* end = out + 3 * image.width; out != end; out += 3, at += x_step) {
      write(red[at], green[at], blue[at], out);
    }
  }
}

}  // namespace

struct FrameConverter::State {
  std::optional<ImageFit> fit;
  Scaler scaler{flags_for(fit.value_or(ImageFit{}).filter)};
  Scaler quick_to_rgb{SWS_BILINEAR};
  std::optional<ToneMapper> tone_mapper;

  // To planar RGB, because swscale has vector code for that at full colour resolution and none for packed RGB.
  const AVFrame& scale(const AVFrame& frame, Size size) {
    if (!fit || fit->filter != ImageFit::Filter::bicubic) return scaler.scale(frame, size, AV_PIX_FMT_GBRP);
    // Published figures for frame encoders come from FFmpeg's default conversion and then Pillow. That conversion is
    // about one level dark, which is enough to move the complexity measure by a point, so we take the same two steps.
    const Owned<AVFrame> rgb =
        own(av_frame_clone(&quick_to_rgb.scale(frame, {frame.width, frame.height}, AV_PIX_FMT_GBRP)));
    // Called YUV, the planes are scaled as they are; RGB would be taken through YUV and back.
    rgb->format = AV_PIX_FMT_YUV444P;
    return scaler.scale(*rgb, size, AV_PIX_FMT_YUV444P);
  }
};

FrameConverter::FrameConverter(const std::optional<ImageFit>& fit) : state_(std::make_unique<State>(fit)) {
  silence_ffmpeg();
  if (fit) check_fit(*fit);
}
FrameConverter::FrameConverter(FrameConverter&&) noexcept = default;
FrameConverter::~FrameConverter() = default;

Image FrameConverter::convert(const Frame& frame) {
  const auto& [source, orientation, displayed] = frame.picture();
  const std::optional<ImageFit>& fit = state_->fit;
  const Owned<AVFrame> input = scaler_input(*source);
  const Size upright = scaled_size(displayed, fit);
  const Size size = orientation.turn(upright);

  Image image = fit && !fit->is_bound ? Image{fit->width, fit->height} : Image{upright.width, upright.height};
  image.rgb.resize(std::size_t{3} * image.width * image.height);
  if (ToneMapper::is_needed(*source)) {
    std::optional<ToneMapper>& mapper = state_->tone_mapper;
    if (!mapper || !mapper->suits(*source)) mapper.emplace(*source);
    gather<std::uint16_t>(
        state_->scaler.scale(*input, size, AV_PIX_FMT_GBRP16), orientation, image,
        [&](auto red, auto green, auto blue, std::uint8_t* rgb) { mapper->map(red, green, blue, rgb); });
  } else {
    gather<std::uint8_t>(state_->scale(*input, size), orientation, image,
                         [](auto red, auto green, auto blue, std::uint8_t* rgb) {
                           rgb[0] = red;
                           rgb[1] = green;
                           rgb[2] = blue;
                         });
  }
  return image;
}

}  // namespace vidask::media
