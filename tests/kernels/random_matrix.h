#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "kernels/matrix.h"

namespace vidask::test {

struct OwnedMatrix {
  OwnedMatrix(int row_count, int column_count)
      : values(static_cast<std::size_t>(row_count) * column_count), rows(row_count), columns(column_count) {}
  OwnedMatrix(int row_count, int column_count, std::mt19937& random, float deviation = 1)
      : OwnedMatrix(row_count, column_count) {
    std::normal_distribution<float> normal(0, deviation);
    for (float& value : values) value = normal(random);
  }

  kernels::Matrix view() { return {values.data(), rows, columns}; }
  float* operator[](int row) { return view().row(row); }

  std::vector<float> values;
  int rows;
  int columns;
};

// The length of the difference, as a share of the expected length.
inline double relative_error(const std::vector<float>& found, const std::vector<float>& expected) {
  double difference = 0;
  double length = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    difference += std::pow(found.at(i) - expected[i], 2);
    length += std::pow(expected[i], 2);
  }
  return std::sqrt(difference / length);
}

}  // namespace vidask::test
