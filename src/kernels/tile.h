#pragma once

#include <cstdint>

#include "kernels/matrix.h"
#include "kernels/panel_product.h"
#include "kernels/rows.h"

namespace vidask::kernels {

// For each column of a panel: value = (sum - offset) * step * the row's step + bias.
struct PanelTerms {
  std::int32_t offset[panel_width];
  float step[panel_width];
  float bias[panel_width];
};

// A panel's product, while it is still in the first-level cache.
struct Tile {
  const void* sums;
  const float* row_steps;  // Null when the sums are floats.
  const PanelTerms* terms;
  Activation activation;
  bool gated;
  bool add_to_output;
};

void finish_tile(const Tile& tile, Matrix output);

}  // namespace vidask::kernels
