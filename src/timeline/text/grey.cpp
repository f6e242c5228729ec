#include "timeline/text/grey.h"

namespace vidask::timeline {

Image cut_out(const Image& image, const Box& box) {
  Image part{box.width(), box.height()};
  for (std::ptrdiff_t y = box.top; y < box.bottom; ++y) {
    const auto row = image.rgb.begin() + 3 * (y * image.width + box.left);
    part.rgb.insert(part.rgb.end(), row, row + std::ptrdiff_t{3} * box.width());
  }
  return part;
}

Grey::Grey(const Image& image) : Grey(image.width, image.height) {
  const std::uint8_t* pixel = image.rgb.data();
  for (std::uint8_t& level : levels) {
    level = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
    pixel += 3;
  }
}

Grey Grey::halved() const {
  Grey half(width / 2, height / 2);
  for (int y = 0; y < half.height; ++y) {
    const std::uint8_t* upper = row(2 * y);
    const std::uint8_t* lower = row(2 * y + 1);
    std::uint8_t* out = half.row(y);
    for (int x = 0, end = half.width; x < end; ++x) {
      out[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) >> 2;
    }
  }
  return half;
}

Grey Grey::inverted() const {
  Grey result = *this;
  for (std::uint8_t& level : result.levels) level = ~level;
  return result;
}

}  // namespace vidask::timeline
