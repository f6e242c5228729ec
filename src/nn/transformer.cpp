#include "nn/transformer.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "kernels/attention.h"

namespace vidask::nn {

using kernels::Matrix;
using kernels::Storage;

// One batch's way through the blocks.
class Transformer::Pass {
 public:
  Pass(const Transformer& transformer, ThreadPool& pool, Matrix rows, std::span<const Sequence> sequences)
      : shape_(transformer.shape_), blocks_(transformer.blocks_), pool_(pool), rows_(rows) {
    thread_local kernels::Buffer projection_buffer;
    // The extra columns keep rows from falling into the same cache sets.
    const int columns = shape_.query_width() + 2 * shape_.key_width();
    projections_ = projection_buffer.matrix(rows.rows, columns + 16).slice_columns(0, columns);
    int first_row = 0;
    for (const Sequence& sequence : sequences) {
      sequence.memory->reserve(sequence.position + sequence.rows);
      placed_.push_back({sequence, first_row});
      first_row += sequence.rows;
    }
    if (shape_.rotary.base != 0) compute_turns();
    plan_attention();
  }

  Matrix run() {
    in_row_blocks([&](Matrix rows, Matrix projections) { enter(blocks_.front().attention, rows, projections); });
    for (int layer = 0; layer < shape_.layers; ++layer) {
      const Block& block = blocks_[layer];
      const bool last = layer + 1 == shape_.layers;
      remember(layer);
      if (last) keep_wanted_rows();
      attend(layer, false);
      const bool crosses = block.cross_attention.in.packed != nullptr;
      if (crosses) {
        in_row_blocks([&](Matrix rows, Matrix projections) {
          leave(block.attention, queries_of(projections), rows);
          enter(block.cross_attention, rows, queries_of(projections));
        });
        attend(layer, true);
      }
      in_row_blocks([&](Matrix rows, Matrix projections) {
        leave(crosses ? block.cross_attention : block.attention, queries_of(projections), rows);
        thread_local kernels::Buffer hidden_buffer;
        const Matrix hidden = hidden_buffer.matrix(rows.rows, shape_.hidden + 16).slice_columns(0, shape_.hidden);
        enter(block.feed_forward, rows, hidden);
        leave(block.feed_forward, hidden, rows);
        if (!last) enter(blocks_[layer + 1].attention, rows, projections);
      });
    }
    return rows_;
  }

 private:
  struct Placed : Sequence {
    int first_row;
  };
  // Some rows of one sequence, and the heads that share one key head.
  struct AttentionTask {
    const Placed* sequence;
    int head;
    int first;
    int rows;
  };

  Matrix queries_of(Matrix projections) const { return projections.slice_columns(0, shape_.query_width()); }
  int group_width() const { return shape_.query_width() / shape_.key_heads; }
  // An encoder needs only the layer at hand.
  int slot(int layer, int head) const { return (shape_.causal ? layer * shape_.key_heads : 0) + head; }

  template <class Task>
  void in_row_blocks(const Task& task) {
    kernels::for_row_blocks(pool_, rows_.rows, [&](int first, int count) {
      task(rows_.slice(first, count), projections_.slice(first, count));
    });
  }

  void enter(const Branch& branch, Matrix rows, Matrix output) {
    kernels::linear(pool_, rows, branch.in, output, {.norm = shape_.norm_after ? nullptr : &branch.norm});
  }

  void leave(const Branch& branch, Matrix input, Matrix rows) {
    kernels::linear(pool_, input, branch.out, rows, {.add_to_output = true});
    for (int row = 0; shape_.norm_after && row < rows.rows; ++row) normalise(rows[row], branch.norm, rows.row(row));
  }

  void compute_turns() {
    thread_local kernels::Buffer turn_buffer;
    turns_ = turn_buffer.matrix(rows_.rows, shape_.head_size);
    const int half = shape_.head_size / 2;
    pool_.for_each(half, [&](int i) {
      const float frequency = shape_.rotary.frequency(i, half);
      for (const Placed& sequence : placed_) {
        for (int row = 0; row < sequence.rows; ++row) {
          const float angle = frequency * (sequence.position + row);
          turns_[sequence.first_row + row][i] = std::cos(angle);
          turns_[sequence.first_row + row][half + i] = std::sin(angle);
        }
      }
    });
  }

  void place_heads(std::span<float> heads, const kernels::Norm& norm, int row) const {
    for (std::size_t first = 0; norm.weight != nullptr && first < heads.size(); first += shape_.head_size) {
      normalise(heads.subspan(first, shape_.head_size), norm, &heads[first]);
    }
    kernels::turn_heads(heads, turns_[row]);
  }

  void remember(int layer) {
    pool_.for_each(placed_.size() * shape_.key_heads, [&](int task) {
      const Placed& sequence = placed_[task / shape_.key_heads];
      const int head = task % shape_.key_heads;
      const Matrix own = projections_.slice(sequence.first_row, sequence.rows);
      const int key_column = shape_.query_width() + head * shape_.head_size;
      const Matrix keys = own.slice_columns(key_column, shape_.head_size);
      for (int row = 0; turns_.data != nullptr && row < own.rows; ++row) {
        place_heads(keys[row], blocks_[layer].key_norm, sequence.first_row + row);
        place_heads(own.slice_columns(head * group_width(), group_width())[row], blocks_[layer].query_norm,
                    sequence.first_row + row);
      }
      sequence.memory->write(slot(layer, head), sequence.position, keys,
                             own.slice_columns(key_column + shape_.key_width(), shape_.head_size));
    });
  }

  void plan_attention() {
    constexpr int rows_per_task = 48;
    tasks_.clear();
    for (const Placed& sequence : placed_) {
      for (int head = 0; head < shape_.key_heads; ++head) {
        int end = sequence.rows;
        if (sequence.received.data != nullptr && end > 0) tasks_.push_back({&sequence, head, --end, 1});
        // Later rows see more, and the longest tasks should not come last.
        for (int first = kernels::round_up(end, rows_per_task) - rows_per_task; first >= 0; first -= rows_per_task) {
          tasks_.push_back({&sequence, head, first, std::min(rows_per_task, end - first)});
        }
      }
    }
  }

  void attend(int layer, bool to_source) {
    pool_.for_each(tasks_.size(), [&](int index) {
      const auto& [sequence, head, first, rows] = tasks_[index];
      const Matrix queries =
          projections_.slice(sequence->first_row + first, rows).slice_columns(head * group_width(), group_width());
      if (to_source) {
        const Source& source = *sequence->source;
        return kernels::attend(source.memory, {slot(layer, head), source.length}, queries, queries);
      }
      const bool weighed = sequence->received.data != nullptr && first + 1 == sequence->rows;
      kernels::attend(*sequence->memory,
                      {slot(layer, head), shape_.causal ? sequence->position + first + 1 : encoded_length_,
                       shape_.causal, weighed ? sequence->received.row(head) : nullptr},
                      queries, queries);
    });
  }

  void keep_wanted_rows() {
    int kept = 0;
    for (Placed& sequence : placed_) {
      const int from = sequence.first_row + sequence.first_wanted;
      for (int row = 0; from != kept && row < sequence.wanted; ++row) {
        std::ranges::copy(rows_[from + row], rows_.row(kept + row));
        std::ranges::copy(queries_of(projections_)[from + row], projections_.row(kept + row));
      }
      sequence.position += sequence.first_wanted;
      sequence.first_row = kept;
      sequence.rows = sequence.wanted;
      kept += sequence.wanted;
    }
    rows_.rows = kept;
    plan_attention();
  }

  const TransformerShape& shape_;
  const std::vector<Block>& blocks_;
  ThreadPool& pool_;
  Matrix rows_;
  int encoded_length_ = rows_.rows;  // An encoder's batch is one sequence.
  Matrix projections_;               // Queries, keys and values; attention's result replaces the queries.
  Matrix turns_;
  std::vector<Placed> placed_;
  std::vector<AttentionTask> tasks_;
};

Transformer::Transformer(Weights& weights, const TransformerShape& shape, const TransformerNames& names)
    : shape_(shape), precision_(weights.precision()) {
  if (shape.heads % shape.key_heads != 0 || shape.head_size < 2 || shape.head_size > kernels::max_head_size ||
      (shape.rotary.base != 0 && shape.head_size % 2 != 0)) {
    fail(ErrorCode::unsupported, "config.json calls for {} heads of size {} over {} key heads, which is not supported",
         shape.heads, shape.head_size, shape.key_heads);
  }
  for (int layer = 0; layer < shape.layers; ++layer) blocks_.emplace_back(weights, shape, names, layer);
  if (!names.final_norm.empty()) {
    final_norm_ = weights.norm(names.final_norm, shape.width, shape.epsilon, !shape.rms_norm);
  }
}

kernels::KeyValues Transformer::new_memory() const {
  const Storage fast = shape_.causal || shape_.fine_attention ? Storage::bfloat16 : Storage::bytes;
  return {precision_ == Precision::fast ? fast : Storage::floats,
          (shape_.causal ? shape_.layers : 1) * shape_.key_heads, shape_.head_size};
}

std::size_t Transformer::bytes_per_position() const {
  return std::size_t{2} * shape_.layers * shape_.key_width() * (precision_ == Precision::fast ? 2 : 4);
}

Source Transformer::new_source(ThreadPool& pool, kernels::ConstMatrix encoded) const {
  Source source{{precision_ == Precision::fast ? Storage::bytes : Storage::floats, shape_.layers * shape_.key_heads,
                 shape_.head_size},
                encoded.rows};
  source.memory.reserve(encoded.rows);
  thread_local kernels::Buffer buffer;
  const Matrix projected = buffer.matrix(encoded.rows, 2 * shape_.key_width() + 16);
  for (int layer = 0; layer < shape_.layers; ++layer) {
    kernels::for_row_blocks(pool, encoded.rows, [&](int first, int rows) {
      kernels::linear(pool, encoded.slice(first, rows), blocks_[layer].cross_keys_and_values,
                      projected.slice(first, rows));
    });
    pool.for_each(shape_.key_heads, [&](int head) {
      source.memory.write(layer * shape_.key_heads + head, 0,
                          projected.slice_columns(head * shape_.head_size, shape_.head_size),
                          projected.slice_columns(shape_.key_width() + head * shape_.head_size, shape_.head_size));
    });
  }
  return source;
}

Matrix Transformer::run(ThreadPool& pool, Matrix rows, std::span<const Sequence> sequences) const {
  const Matrix output = Pass(*this, pool, rows, sequences).run();
  if (final_norm_) {
    kernels::for_row_blocks(pool, output.rows, [&](int first, int count) {
      for (int row = first; row < first + count; ++row) normalise(output[row], *final_norm_, output.row(row));
    });
  }
  return output;
}

Matrix Transformer::encode(ThreadPool& pool, Matrix rows, int wanted) const {
  kernels::KeyValues memory = new_memory();
  const Sequence sequence{.memory = &memory, .rows = rows.rows, .wanted = wanted};
  return run(pool, rows, {&sequence, 1});
}

}  // namespace vidask::nn
