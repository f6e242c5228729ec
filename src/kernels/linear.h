#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "base/thread_pool.h"
#include "kernels/matrix.h"
#include "kernels/rows.h"
#include "vidask/types.h"

namespace vidask::kernels {

struct LinearShape {
  int inputs = 0;
  int outputs = 0;
  Precision precision = Precision::fast;
  Activation activation = Activation::none;
  // Each output is the activation of a gate times a value, so the weights have twice the rows: gates, then values.
  bool gated = false;

  int weight_rows() const { return gated ? 2 * outputs : outputs; }
  std::size_t packed_bytes() const;
};

// Writes packed_bytes(). `weights` is [weight_rows x inputs], and `bias` has a value for each of its rows.
void pack_linear(ThreadPool& pool, const LinearShape& shape, ConstMatrix weights, std::span<const float> bias,
                 std::byte* packed);

struct Linear {
  LinearShape shape;
  const std::byte* packed = nullptr;
};

struct LinearSteps {
  const Norm* norm = nullptr;  // Applied to the input.
  bool add_to_output = false;
};

// output = activation(norm(input) x weights + bias). At fast precision, a row's result depends on that row alone.
void linear(ThreadPool& pool, ConstMatrix input, const Linear& layer, Matrix output, LinearSteps steps = {});

// Calls task(first_row, rows) for blocks that cover `rows` rows. Work that takes a block through several layers keeps
// it in one core's cache. With too few rows to go round there is one block, and each linear() shares out its panels.
template <class Task>
void for_row_blocks(ThreadPool& pool, int rows, const Task& task) {
  constexpr int fewest_rows = 48;
  constexpr int most_rows = 96;
  const int threads = pool.available();
  if (rows < fewest_rows * threads) return task(0, rows);
  const int size = round_up(divide_up(rows, round_up(divide_up(rows, most_rows), threads)), 4);
  pool.for_each(divide_up(rows, size), [&](int block) { task(block * size, std::min(size, rows - block * size)); });
}

}  // namespace vidask::kernels
