#include "media/thumbnail.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "media/frame_converter.h"
#include "media/picture.h"

namespace vidask::media {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr Size grid{Thumbnail::width, Thumbnail::height};
constexpr int longest_grid_side = Thumbnail::width;

struct SourcePlane {
  const std::uint8_t* data;
  std::ptrdiff_t row_bytes;
  Size size;
  float scale;  // These two take a sample to the thumbnail's range.
  float offset;
};

// Each cell is sampled in `Runs` runs of up to 8 bytes, on rows spread down it and at places spread across it.
// A run is one load, and is summed in four 16-bit lanes, which hold sixteen samples of up to 12 bits in all.
template <class Sample, int Runs>
void average_cells(const SourcePlane& plane, Orientation orientation, Thumbnail::Plane& thumbnail) {
  constexpr int longest_run = sizeof(std::uint64_t) / sizeof(Sample);
  constexpr std::uint64_t low_bytes = 0x00ff00ff00ff00ff;
  constexpr std::uint64_t each_lane = 0x0001000100010001;
  const Size cells = orientation.turn(grid);

  const int run = std::clamp(plane.size.width / cells.width, 1, longest_run);
  const std::uint64_t run_mask = ~std::uint64_t{0} >> (8 * sizeof(Sample) * (longest_run - run));
  std::array<std::array<int, Runs>, longest_grid_side> starts{};
  for (int x = 0; x < cells.width; ++x) {
    const int left = x * plane.size.width / cells.width;
    const int spare = std::max(0, (x + 1) * plane.size.width / cells.width - left - run);
    for (int i = 0; i < Runs; ++i) starts[x][i] = (left + spare * i / (Runs - 1)) * static_cast<int>(sizeof(Sample));
  }

  const auto scale = static_cast<std::int64_t>(plane.scale * 0x1p24F / static_cast<float>(run * Runs));
  const auto offset = static_cast<std::int64_t>((plane.offset + 0.5F) * 0x1p24F);
  Thumbnail::Plane stored;
  for (int y = 0; y < cells.height; ++y) {
    std::array<const std::uint8_t*, Runs> rows{};
    for (int i = 0; i < Runs; ++i) {
      rows[i] = plane.data + (2 * (y * Runs + i) + 1) * plane.size.height / (2 * Runs * cells.height) * plane.row_bytes;
    }
    for (int x = 0; x < cells.width; ++x) {
      std::uint64_t lanes = 0;
#pragma GCC unroll 4
      for (int i = 0; i < Runs; ++i) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, rows[i] + starts[x][i], sizeof bytes);  // FFmpeg pads its buffers.
        bytes &= run_mask;
        lanes += sizeof(Sample) == 1 ? (bytes & low_bytes) + (bytes >> 8 & low_bytes) : bytes;
      }
      const auto sum = static_cast<std::int64_t>(lanes * each_lane >> 48);
      stored[y * cells.width + x] = std::min<std::int64_t>((sum * scale + offset) >> 24, 255);
    }
  }

  const auto [first, x_step, y_step] = orientation.walk(grid, cells.width);
  for (int y = 0; y < grid.height; ++y) {
    const std::uint8_t* from = stored.data() + first + y * y_step;
    std::uint8_t* to = thumbnail.data() + y * grid.width;
    if (x_step == 1) {
      std::copy_n(from, grid.width, to);
    } else {
      for (int x = 0; x < grid.width; ++x) to[x] = from[x * x_step];
    }
  }
}

bool is_plain_planar_yuv(const AVPixFmtDescriptor& format) {
  const AVComponentDescriptor& luma = format.comp[0];
  return (format.flags & ~AV_PIX_FMT_FLAG_ALPHA) == AV_PIX_FMT_FLAG_PLANAR && format.nb_components >= 3 &&
         format.comp[2].plane == 2 && luma.shift == 0 && luma.depth >= 8 && luma.depth <= 12;
}

template <class Sample>
Thumbnail sample_planes(const Picture& picture, const AVPixFmtDescriptor& format) {
  const AVFrame& frame = *picture.frame;
  const bool full_range = frame.color_range == AVCOL_RANGE_JPEG;
  const float to_8_bits = 1.0F / static_cast<float>(1 << (format.comp[0].depth - 8));
  const float luma_scale = full_range ? 219.0F / 255 : 1;
  const float chroma_scale = full_range ? 224.0F / 255 : 1;
  const Size chroma{AV_CEIL_RSHIFT(frame.width, format.log2_chroma_w),
                    AV_CEIL_RSHIFT(frame.height, format.log2_chroma_h)};

  Thumbnail thumbnail;
  average_cells<Sample, 4>(
      {frame.data[0], frame.linesize[0], {frame.width, frame.height}, luma_scale * to_8_bits, full_range ? 16.0F : 0},
      picture.orientation, thumbnail.y);
  for (const int plane : {1, 2}) {
    average_cells<Sample, 2>(
        {frame.data[plane], frame.linesize[plane], chroma, chroma_scale * to_8_bits, 128 * (1 - chroma_scale)},
        picture.orientation, plane == 1 ? thumbnail.u : thumbnail.v);
  }
  return thumbnail;
}

// For the rarer formats: RGB, palettes, grey, packed YUV.
Thumbnail convert_and_scale(const Frame& frame) {
  thread_local FrameConverter converter(ImageFit{grid.width, grid.height, 0, ImageFit::Filter::area});
  const Image image = converter.convert(frame);
  Thumbnail thumbnail;
  for (std::size_t i = 0; i < thumbnail.y.size(); ++i) {
    const int red = image.rgb[3 * i], green = image.rgb[3 * i + 1], blue = image.rgb[3 * i + 2];
    // BT.601.
    thumbnail.y[i] = 16 + ((66 * red + 129 * green + 25 * blue + 128) >> 8);
    thumbnail.u[i] = 128 + ((-38 * red - 74 * green + 112 * blue + 128) >> 8);
    thumbnail.v[i] = 128 + ((112 * red - 94 * green - 18 * blue + 128) >> 8);
  }
  return thumbnail;
}

}  // namespace

Thumbnail make_thumbnail(const Frame& frame) {
  const Picture& picture = frame.picture();
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.frame->format));
  if (!is_plain_planar_yuv(format)) return convert_and_scale(frame);
  return format.comp[0].depth == 8 ? sample_planes<std::uint8_t>(picture, format)
                                   : sample_planes<std::uint16_t>(picture, format);
}

}  // namespace vidask::media
