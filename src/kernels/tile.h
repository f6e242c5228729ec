#pragma once

#include <cstdint>

#include "kernels/matrix.h"
#include "kernels/rows.h"

namespace vidask::kernels {

// For each column of a run: value = (sum - offset) * step * the row's step + bias.
struct ColumnTerms {
  static constexpr int columns = 32;
  std::int32_t offset[columns];
  float step[columns];
  float bias[columns];
};

// A panel's product, while it is still in the cache.
struct Tile {
  const void* sums;
  const float* row_steps;  // Null when the sums are floats.
  const ColumnTerms* terms;
  int width;
  Activation activation;
  bool gated;  // The first half of the columns are gates, and the second their values.
  bool add_to_output;
};

void finish_tile(const Tile& tile, Matrix output);

}  // namespace vidask::kernels
