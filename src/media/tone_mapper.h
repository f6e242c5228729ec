#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "media/ffmpeg.h"

namespace vidask::media {

// Brings HDR or wide-gamut RGB to what an ordinary screen would show.
class ToneMapper {
 public:
  static bool is_needed(const AVFrame& frame);
  explicit ToneMapper(const AVFrame& frame);

  bool suits(const AVFrame& frame) const { return frame.color_trc == transfer_ && frame.color_primaries == primaries_; }
  // From 16 bits a channel; writes three bytes.
  void map(std::uint16_t red, std::uint16_t green, std::uint16_t blue, std::uint8_t* rgb) const;

 private:
  AVColorTransferCharacteristic transfer_;
  AVColorPrimaries primaries_;
  std::array<float, 9> to_bt709_;
  float knee_;
  std::vector<float> to_light_;  // 1 is the white of a page.
  std::vector<std::uint8_t> from_root_of_light_;
};

}  // namespace vidask::media
