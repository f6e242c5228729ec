#pragma once

#include <cstddef>
#include <string>

#include "vidask/types.h"

namespace vidask::kernels {

// A layer's weights are cut into panels of outputs, which are the unit of work for a thread.
inline constexpr int least_panel_width = 64;
inline constexpr int most_panel_width = 256;
inline constexpr int max_product_rows = 128;

// One of oneDNN's kernels, run on the calling thread: [rows x depth] times a packed panel gives [rows x width].
// At full precision all three hold floats; otherwise unsigned bytes times signed bytes give 32-bit integers.
struct PanelProduct {
  Precision precision;
  int depth;
  int width = least_panel_width;

  // Kernels are made for a few row counts only: `input` and `output` must have room for this many.
  static int padded_rows(int rows);
  void multiply(const void* input, int rows, const std::byte* panel, void* output) const;

  std::size_t panel_bytes() const;
  // `weights` is [width x depth].
  void pack(const void* weights, std::byte* panel) const;
  std::string kernel_name() const;
};

}  // namespace vidask::kernels
