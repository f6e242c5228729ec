#include "kernels/linear.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "kernels/cpu.h"
#include "kernels/panel_product.h"
#include "kernels/tile.h"

namespace vidask::kernels {
namespace {

// A call into oneDNN costs as much as reading 15 KB, so panels are wide where that leaves enough to share out.
int panel_width(int weight_rows) {
  constexpr int enough_panels = 8;
  int width = most_panel_width;
  while (width > least_panel_width && (weight_rows % width != 0 || weight_rows / width < enough_panels)) width /= 2;
  return width;
}

// A packed layer is a run of panels, each its ColumnTerms followed by oneDNN's layout of the weights.
struct Panels {
  explicit Panels(const LinearShape& shape)
      : product{shape.precision, round_up(shape.inputs, rotation_size), panel_width(shape.weight_rows())},
        outputs_each(shape.gated ? product.width / 2 : product.width),
        count(divide_up(shape.outputs, outputs_each)),
        term_bytes(product.width / ColumnTerms::columns * sizeof(ColumnTerms)),
        bytes_each(term_bytes + product.panel_bytes()) {}

  PanelProduct product;
  int outputs_each;
  int count;
  std::size_t term_bytes;
  std::size_t bytes_each;
};

// Where products saturate, two neighbouring weights times 255 must fit 16 bits. Bounding each pair's sum costs about
// half a bit, where 7-bit weights would cost a whole one.
float weight_step(std::span<const float> weights) {
  float largest = 0;
  for (std::size_t i = 0; i < weights.size(); i += 2) {
    largest = std::max({largest, std::abs(weights[i]), std::abs(weights[i + 1])});
    if (instructions().byte_products_saturate) largest = std::max(largest, std::abs(weights[i] + weights[i + 1]));
  }
  return largest > 0 ? largest / 127 : 1;
}

void quantise_panel(Matrix weights, ColumnTerms* terms, std::int8_t* bytes) {
  for (int column = 0; column < weights.rows; ++column) {
    rotate(weights[column]);
    const float step = weight_step(weights[column]);
    int sum = 0;
    for (const float weight : weights[column]) {
      const int level = static_cast<int>(std::lrint(weight / step));
      *bytes++ = static_cast<std::int8_t>(level);
      sum += level;
    }
    // Rotating both sides makes each product rotation_size times too large.
    terms[column / ColumnTerms::columns].step[column % ColumnTerms::columns] = step / rotation_size;
    terms[column / ColumnTerms::columns].offset[column % ColumnTerms::columns] = sum * quantised_zero;
  }
}

}  // namespace

std::size_t LinearShape::packed_bytes() const {
  const Panels panels(*this);
  return panels.count * panels.bytes_each;
}

void pack_linear(ThreadPool& pool, const LinearShape& shape, ConstMatrix weights, std::span<const float> bias,
                 std::byte* packed) {
  const Panels panels(shape);
  pool.for_each(panels.count, [&](int index) {
    std::vector<float> values(static_cast<std::size_t>(panels.product.width) * panels.product.depth);
    const Matrix panel{values.data(), panels.product.width, panels.product.depth};
    std::byte* destination = packed + index * panels.bytes_each;
    std::fill_n(destination, panels.term_bytes, std::byte{0});
    auto* terms = reinterpret_cast<ColumnTerms*>(destination);
    for (int column = 0; column < panel.rows; ++column) {
      const int output = index * panels.outputs_each + column % panels.outputs_each;
      if (output >= shape.outputs) continue;
      const int row = column < panels.outputs_each ? output : shape.outputs + output;
      std::ranges::copy(weights[row], panel.row(column));
      terms[column / ColumnTerms::columns].bias[column % ColumnTerms::columns] = bias[row];
    }
    if (shape.precision == Precision::full) return panels.product.pack(values.data(), destination + panels.term_bytes);
    std::vector<std::int8_t> bytes(values.size());
    quantise_panel(panel, terms, bytes.data());
    panels.product.pack(bytes.data(), destination + panels.term_bytes);
  });
}

void linear(ThreadPool& pool, ConstMatrix input, const Linear& layer, Matrix output, LinearSteps steps) {
  if (input.rows == 0) return;
  const LinearShape& shape = layer.shape;
  const Panels panels(shape);
  const bool fast = shape.precision == Precision::fast;
  const int depth = panels.product.depth;
  const std::size_t row_bytes = depth * (fast ? 1 : sizeof(float));

  thread_local Buffer prepared_buffer;
  thread_local Buffer step_buffer;
  auto* prepared = prepared_buffer.hold<std::uint8_t>(round_up(input.rows, max_product_rows) * row_bytes);
  auto* row_steps = step_buffer.hold<float>(input.rows);
  constexpr int rows_per_task = 8;
  pool.for_each(divide_up(input.rows, rows_per_task), [&](int task) {
    thread_local Buffer row_buffer;
    for (int row = task * rows_per_task; row < std::min(input.rows, (task + 1) * rows_per_task); ++row) {
      std::uint8_t* destination = prepared + row * row_bytes;
      float* work = fast ? row_buffer.hold<float>(depth) : reinterpret_cast<float*>(destination);
      const float* values = input.row(row);
      if (steps.norm != nullptr || !fast || depth != shape.inputs) {
        if (steps.norm != nullptr) {
          normalise(input[row], *steps.norm, work);
        } else {
          std::ranges::copy(input[row], work);
        }
        std::fill(work + shape.inputs, work + depth, 0.0F);
        values = work;
      }
      if (fast) row_steps[row] = rotate_and_quantise({values, static_cast<std::size_t>(depth)}, work, destination);
    }
  });

  const int blocks = divide_up(input.rows, max_product_rows);
  pool.for_each(blocks * panels.count, [&](int task) {
    const int first_row = task % blocks * max_product_rows;
    const int rows = std::min(max_product_rows, input.rows - first_row);
    const int first_output = task / blocks * panels.outputs_each;
    const std::byte* panel = layer.packed + task / blocks * panels.bytes_each;
    thread_local Buffer sum_buffer;
    float* sums = sum_buffer.matrix(max_product_rows, most_panel_width).data;
    // These arrive from memory while oneDNN prepares.
    for (std::size_t line = 0; line < panels.term_bytes + 2048; line += 64) __builtin_prefetch(panel + line);
    panels.product.multiply(prepared + first_row * row_bytes, rows, panel + panels.term_bytes, sums);
    finish_tile({sums, fast ? row_steps + first_row : nullptr, reinterpret_cast<const ColumnTerms*>(panel),
                 panels.product.width, shape.activation, shape.gated, steps.add_to_output},
                output.slice(first_row, rows)
                    .slice_columns(first_output, std::min(panels.outputs_each, shape.outputs - first_output)));
  });
}

}  // namespace vidask::kernels
