#pragma once

#include <cstddef>
#include <memory>

#include "media/container.h"

namespace vidask::media {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

// Where an upright picture's pixels lie in the stored one.
struct Orientation {
  bool transposed = false;  // The upright picture's rows are stored as columns.
  bool flip_x = false;      // These two are along the upright picture's axes.
  bool flip_y = false;

  // Turns a stored size into an upright one, or back.
  Size turn(Size size) const { return transposed ? Size{size.height, size.width} : size; }

  // Upright pixel (x, y) is stored at first + x * x_step + y * y_step.
  struct Walk {
    std::ptrdiff_t first;
    std::ptrdiff_t x_step;
    std::ptrdiff_t y_step;
  };
  Walk walk(Size upright, std::ptrdiff_t stored_row_step) const;
};

struct Picture {
  Owned<AVFrame> frame;
  Orientation orientation;
  Size displayed;
};

// Throws ErrorCode::limit for a frame that is too large.
std::shared_ptr<const Picture> make_picture(const Container& container, AVStream& stream, Owned<AVFrame> frame);

// Going by the header. Throws ErrorCode::limit if it is too large.
Size displayed_size(const Container& container, AVStream& stream);

}  // namespace vidask::media
