#include "models/encoders.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vidask::models {

Embedding unit_length(std::span<const float> values) {
  const float length = std::max(std::sqrt(cosine(values, values)), 1e-12F);
  Embedding embedding(values.begin(), values.end());
  for (float& value : embedding) value /= length;
  return embedding;
}

float cosine(std::span<const float> a, std::span<const float> b) {
  // A vector that was imported may have any length.
  a = a.first(std::min(a.size(), b.size()));
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace vidask::models
