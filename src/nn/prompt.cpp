#include "nn/prompt.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "kernels/rows.h"

namespace vidask::nn {

std::size_t packed_row_bytes(int width, Precision precision) {
  return width * (precision == Precision::full ? sizeof(float) : sizeof(std::uint16_t));
}

std::string pack_rows(kernels::ConstMatrix rows, Precision precision) {
  const std::size_t row_bytes = packed_row_bytes(rows.columns, precision);
  std::string bytes(rows.rows * row_bytes, '\0');
  for (int row = 0; row < rows.rows; ++row) {
    char* destination = &bytes[row * row_bytes];
    if (precision == Precision::full) {
      std::memcpy(destination, rows.row(row), row_bytes);
    } else {
      kernels::narrow_to_half(rows[row], reinterpret_cast<std::uint16_t*>(destination));
    }
  }
  return bytes;
}

void unpack_row(const std::string& rows, int row, Precision precision, std::span<float> values) {
  const char* source = &rows[row * packed_row_bytes(static_cast<int>(values.size()), precision)];
  if (precision == Precision::full) {
    std::memcpy(values.data(), source, values.size_bytes());
  } else {
    kernels::widen_half({reinterpret_cast<const std::uint16_t*>(source), values.size()}, values.data());
  }
}

const Prompt::Insert* Prompt::insert_at(int position) const {
  const auto found = std::ranges::partition_point(
      inserts, [&](const Insert& insert) { return insert.position + insert.count <= position; });
  return found != inserts.end() && found->position <= position ? &*found : nullptr;
}

int common_prefix(const Prompt& a, const Prompt& b) {
  int common = static_cast<int>(std::ranges::mismatch(a.tokens, b.tokens).in1 - a.tokens.begin());
  const auto [in_a, in_b] = std::ranges::mismatch(a.inserts, b.inserts, [](const auto& x, const auto& y) {
    return x.position == y.position && (x.rows == y.rows || *x.rows == *y.rows);
  });
  if (in_a != a.inserts.end()) common = std::min(common, in_a->position);
  if (in_b != b.inserts.end()) common = std::min(common, in_b->position);
  return common;
}

}  // namespace vidask::nn
