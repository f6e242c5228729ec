#include "models/encoders.h"

#include <numeric>

namespace vidask::models {

float cosine(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace vidask::models
