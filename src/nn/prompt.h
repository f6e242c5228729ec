#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/matrix.h"
#include "vidask/types.h"

namespace vidask::nn {

// Rows of embeddings, such as a picture's, as bytes that can be stored: floats at full precision, else halves.
std::string pack_rows(kernels::ConstMatrix rows, Precision precision);
std::size_t packed_row_bytes(int width, Precision precision);
void unpack_row(const std::string& rows, int row, Precision precision, std::span<float> values);

struct Prompt {
  // Packed rows that stand in for the embeddings of `count` tokens.
  struct Insert {
    int position = 0;
    int count = 0;
    std::shared_ptr<const std::string> rows;
  };

  std::vector<int> tokens;
  std::vector<Insert> inserts;  // In order.

  int size() const { return static_cast<int>(tokens.size()); }
  // Null for an ordinary token.
  const Insert* insert_at(int position) const;
};

// The number of positions at the start that are the same in both.
int common_prefix(const Prompt& a, const Prompt& b);

}  // namespace vidask::nn
