#include "vidask/caption_files.h"

#include "api/option_makers.h"

namespace vidask {

OptionTable caption_source_options(CaptionSource& source) {
  using namespace api;
  return {
      path("captions", "Use these captions and no video: LLoVi's JSON, SRT, WebVTT, or a folder of such files",
           source.path),
      number("caption-fps", "Captions per second, in a file that has no times", source.fps, {0.0001, 1000}),
      path("durations", "A JSON file of video id -> seconds (default: where the captions end)", source.durations),
  };
}

}  // namespace vidask
