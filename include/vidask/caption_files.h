#pragma once

#include <filesystem>

#include "vidask/options.h"

namespace vidask {

// Captions that were made elsewhere, to be used in place of a video.
struct CaptionSource {
  // LLoVi's JSON, a subtitle file, or a folder with one such file for each video. Empty for none.
  std::filesystem::path path;
  double fps = 1;                   // Captions per second, where the file has no times.
  std::filesystem::path durations;  // JSON: video id -> seconds. Without it, a video ends with its captions.
};

OptionTable caption_source_options(CaptionSource& source);

}  // namespace vidask
