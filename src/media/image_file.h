#pragma once

#include <string>

#include "base/files.h"
#include "base/image.h"

namespace vidask::media {

enum class ImageFormat { jpeg, png };

// The bytes of an image file.
std::string encode_image(const Image& image, ImageFormat format);

// The format follows the extension: .jpg, .jpeg or .png.
void save_image(const Image& image, const fs::path& path);

}  // namespace vidask::media
