#include "media/tone_mapper.h"

#include <algorithm>
#include <cmath>

extern "C" {
#include <libavutil/csp.h>
}

namespace vidask::media {
namespace {

constexpr int table_bits = 12;
constexpr int table_top = (1 << table_bits) - 1;
constexpr double display_gamma = 2.4;   // BT.1886.
constexpr double hdr_white_nits = 203;  // BT.2408.
constexpr double hlg_peak_nits = 1000;

bool is_hdr(AVColorTransferCharacteristic transfer) {
  return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

std::array<float, 9> matrix_to_bt709(const AVFrame& frame) {
  if (frame.color_primaries == AVCOL_PRI_SMPTE432) {
    return {1.2249F, -0.2249F, 0, -0.0421F, 1.0421F, 0, -0.0196F, -0.0786F, 1.0982F};
  }
  if (frame.color_primaries == AVCOL_PRI_BT2020 || frame.color_primaries == AVCOL_PRI_UNSPECIFIED) {
    return {1.6605F, -0.5876F, -0.0728F, -0.1246F, 1.1329F, -0.0083F, -0.0182F, -0.1006F, 1.1187F};
  }
  return {1, 0, 0, 0, 1, 0, 0, 0, 1};
}

double light_of(double signal, AVColorTransferCharacteristic transfer) {
  if (!is_hdr(transfer)) return std::pow(signal, display_gamma);
  std::array<double, 3> grey{signal, signal, signal};
  av_csp_itu_eotf(transfer)(hlg_peak_nits, 0, grey.data());
  return grey[0] / hdr_white_nits;
}

}  // namespace

bool ToneMapper::is_needed(const AVFrame& frame) {
  return is_hdr(frame.color_trc) || frame.color_primaries == AVCOL_PRI_BT2020 ||
         frame.color_primaries == AVCOL_PRI_SMPTE432;
}

ToneMapper::ToneMapper(const AVFrame& frame)
    : transfer_(frame.color_trc),
      primaries_(frame.color_primaries),
      to_bt709_(matrix_to_bt709(frame)),
      knee_(is_hdr(transfer_) ? 0.7F : 1.0F) {
  for (int i = 0; i <= table_top; ++i) {
    const double level = static_cast<double>(i) / table_top;
    to_light_.push_back(static_cast<float>(light_of(level, transfer_)));
    from_root_of_light_.push_back(std::lround(255 * std::pow(level, 2 / display_gamma)));
  }
}

void ToneMapper::map(std::uint16_t red, std::uint16_t green, std::uint16_t blue, std::uint8_t* rgb) const {
  constexpr int shift = 16 - table_bits;
  const float r = to_light_[red >> shift], g = to_light_[green >> shift], b = to_light_[blue >> shift];
  std::array<float, 3> light{};
  for (int c = 0; c < 3; ++c) {
    light[c] = std::max(0.0F, to_bt709_[3 * c] * r + to_bt709_[3 * c + 1] * g + to_bt709_[3 * c + 2] * b);
  }
  // Light above the knee is squeezed into the room that is left. One gain for all channels keeps the hue.
  const float peak = std::max({light[0], light[1], light[2]});
  const float excess = peak - knee_;
  const float room = 1 - knee_;
  const float gain = excess > 0 ? (knee_ + room * excess / (excess + room)) / peak : 1;
  for (int c = 0; c < 3; ++c) {
    rgb[c] = from_root_of_light_[static_cast<int>(std::sqrt(std::min(light[c] * gain, 1.0F)) * table_top)];
  }
}

}  // namespace vidask::media
