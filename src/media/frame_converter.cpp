#include "media/frame_converter.h"

#include <algorithm>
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
  if (fit->short_side == 0) return {fit->width, fit->height};
  const std::int64_t short_side = std::min(displayed.width, displayed.height);
  const std::int64_t width = std::int64_t{displayed.width} * fit->short_side / short_side;
  const std::int64_t height = std::int64_t{displayed.height} * fit->short_side / short_side;
  if (width * height > max_frame_pixels) {
    fail(ErrorCode::limit, "a frame of {}x{} is too narrow to scale", displayed.width, displayed.height);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Owned<SwsContext> make_scaler(ImageFit::Filter filter) {
  silence_ffmpeg();
  Owned<SwsContext> scaler = own(sws_alloc_context());
  scaler->threads = 1;
  scaler->flags = SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  if (filter == ImageFit::Filter::bicubic) {
    scaler->flags |= SWS_BICUBIC;
    // Catmull-Rom, as in Pillow.
    scaler->scaler_params[0] = 0;
    scaler->scaler_params[1] = 0.5;
  } else {
    scaler->flags |= filter == ImageFit::Filter::lanczos ? SWS_LANCZOS : SWS_AREA;
  }
  return scaler;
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
  Owned<SwsContext> scaler;
  Owned<AVFrame> planes;
  std::optional<ToneMapper> tone_mapper;

  // Planar, because swscale has vector code for that at full colour resolution and none for packed RGB.
  void scale(const AVFrame& frame, Size size, AVPixelFormat format) {
    if (!planes || planes->format != format || Size{planes->width, planes->height} != size) {
      planes = own(av_frame_alloc());
      planes->format = format;
      planes->width = size.width;
      planes->height = size.height;
      if (av_frame_get_buffer(planes.get(), 0) < 0) throw std::bad_alloc();
    }
    const int status = sws_scale_frame(scaler.get(), planes.get(), scaler_input(frame).get());
    if (status < 0) {
      fail(ErrorCode::unsupported, "cannot convert {}x{} frames of {}: {}", frame.width, frame.height,
           av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format)), error_text(status));
    }
  }
};

FrameConverter::FrameConverter(const std::optional<ImageFit>& fit)
    : state_(std::make_unique<State>(fit, make_scaler(fit.value_or(ImageFit{}).filter))) {
  if (fit) check_fit(*fit);
}
FrameConverter::FrameConverter(FrameConverter&&) noexcept = default;
FrameConverter::~FrameConverter() = default;

Image FrameConverter::convert(const Frame& frame) {
  const auto& [source, orientation, displayed] = frame.picture();
  const std::optional<ImageFit>& fit = state_->fit;
  const bool maps_tones = ToneMapper::is_needed(*source);
  state_->scale(*source, orientation.turn(scaled_size(displayed, fit)),
                maps_tones ? AV_PIX_FMT_GBRP16 : AV_PIX_FMT_GBRP);

  Image image{fit ? fit->width : displayed.width, fit ? fit->height : displayed.height};
  image.rgb.resize(std::size_t{3} * image.width * image.height);
  if (maps_tones) {
    std::optional<ToneMapper>& mapper = state_->tone_mapper;
    if (!mapper || !mapper->suits(*source)) mapper.emplace(*source);
    gather<std::uint16_t>(*state_->planes, orientation, image, [&](auto red, auto green, auto blue, std::uint8_t* rgb) {
      mapper->map(red, green, blue, rgb);
    });
  } else {
    gather<std::uint8_t>(*state_->planes, orientation, image, [](auto red, auto green, auto blue, std::uint8_t* rgb) {
      rgb[0] = red;
      rgb[1] = green;
      rgb[2] = blue;
    });
  }
  return image;
}

}  // namespace vidask::media
