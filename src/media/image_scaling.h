#pragma once

#include "base/image.h"

namespace vidask::media {

// Stretches the whole picture, with a bicubic filter.
Image resized(const Image& image, int width, int height);

}  // namespace vidask::media
