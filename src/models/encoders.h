#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/image.h"

namespace vidask::models {

// Of length 1, so a dot product is a cosine.
using Embedding = std::vector<float>;

Embedding unit_length(std::span<const float> values);
float cosine(std::span<const float> a, std::span<const float> b);

class FrameEncoder {
 public:
  virtual ~FrameEncoder() = default;

  // Differs whenever the output could: weights, precision.
  virtual std::string identity() const = 0;
  virtual ImageFit image_fit() const = 0;
  // Fastest with at least two images for each thread.
  virtual std::vector<Embedding> embed(std::span<const Image> images) = 0;
};

class TextEncoder {
 public:
  virtual ~TextEncoder() = default;

  virtual std::string identity() const = 0;
  // A text longer than the model's window is embedded in pieces, which are averaged.
  virtual std::vector<Embedding> embed(std::span<const std::string> texts) = 0;
};

}  // namespace vidask::models
