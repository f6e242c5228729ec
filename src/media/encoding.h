#pragma once

// For the media layer's own sources.

#include "base/image.h"
#include "media/ffmpeg.h"

namespace vidask::media {

// Throws ErrorCode::internal for a status that is an error.
void check_encoding(int status);

Owned<AVFrame> rgb_frame(const Image& image);
// 4:2:0.
Owned<AVFrame> yuv_frame(const Image& image, AVColorRange range, AVColorSpace space);

}  // namespace vidask::media
