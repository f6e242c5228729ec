#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/image.h"

namespace vidask::timeline {

// `right` and `bottom` are just outside it.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
  int area() const { return std::max(width(), 0) * std::max(height(), 0); }
  Box joined(const Box& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  Box within(const Box& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  // The share of the smaller box that lies in the other.
  double overlap(const Box& other) const {
    return within(other).area() / std::max<double>(std::min(area(), other.area()), 1);
  }
  Box moved(int down) const { return {left, top + down, right, bottom + down}; }
  Box scaled(double across, double down) const {
    return {static_cast<int>(left * across), static_cast<int>(top * down), static_cast<int>(right * across),
            static_cast<int>(bottom * down)};
  }
  Box grown(int across, int down) const { return {left - across, top - down, right + across, bottom + down}; }
};

// `box` must lie inside the image.
Image cut_out(const Image& image, const Box& box);

struct Grey {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> levels;

  Grey() = default;
  Grey(int columns, int rows) : width(columns), height(rows), levels(static_cast<std::size_t>(columns) * rows) {}
  explicit Grey(const Image& image);

  Box box() const { return {0, 0, width, height}; }
  std::uint8_t* row(int y) { return &levels[static_cast<std::size_t>(y) * width]; }
  const std::uint8_t* row(int y) const { return &levels[static_cast<std::size_t>(y) * width]; }
  Grey halved() const;
  Grey inverted() const;
};

}  // namespace vidask::timeline
