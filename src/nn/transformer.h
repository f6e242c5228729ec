#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "kernels/key_values.h"
#include "nn/block.h"

namespace vidask::nn {

// An encoder's output, as a decoder's cross-attention needs it.
struct Source {
  kernels::KeyValues memory;
  int length = 0;
};

// Consecutive rows of a batch that belong together.
struct Sequence {
  kernels::KeyValues* memory = nullptr;
  int position = 0;  // Of its first row.
  int rows = 0;
  // The rows whose output is wanted. The last layer does almost nothing for the others.
  int first_wanted = 0;
  int wanted = 0;
  const Source* source = nullptr;
  // When given, a row for each key head, to which the last row's attention to each position is added.
  kernels::Matrix received;
};

// A stack of blocks. Const members may be called from several threads.
class Transformer {
 public:
  Transformer() = default;
  Transformer(Weights& weights, const TransformerShape& shape, const TransformerNames& names);

  const TransformerShape& shape() const { return shape_; }
  kernels::KeyValues new_memory() const;
  // Of a decoder's memory.
  std::size_t bytes_per_position() const;
  Source new_source(ThreadPool& pool, kernels::ConstMatrix encoded) const;

  // Works in place, and returns the wanted rows, which it has moved to the front.
  kernels::Matrix run(ThreadPool& pool, kernels::Matrix rows, std::span<const Sequence> sequences) const;
  // run() for one whole sequence, of which the first `wanted` rows are wanted.
  kernels::Matrix encode(ThreadPool& pool, kernels::Matrix rows, int wanted) const;

 private:
  class Pass;

  TransformerShape shape_;
  Precision precision_ = Precision::fast;
  std::vector<Block> blocks_;
  std::optional<kernels::Norm> final_norm_;
};

}  // namespace vidask::nn
