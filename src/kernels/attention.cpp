#include "kernels/attention.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include <hwy/cache_control.h>

// GCC's redundancy elimination keeps two copies of each integer sum, and then runs out of registers.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-pre")
#endif

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/attention.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vectors-inl.h"
// clang-format on

// Both of attention's products multiply a few rows by one page's tile, with the sums held in registers. A library call
// for each would cost more than the product, and the scores of those few rows never leave the first-level cache.
HWY_BEFORE_NAMESPACE();
namespace vidask::kernels::HWY_NAMESPACE {
namespace {

constexpr int most_rows = 6;

// A strip of a tile is as many vectors wide as leave room for the rows' sums in registers.
constexpr int vectors_for(int rows) { return std::min(page_size / lanes, rows == 1 ? 8 : HWY_REGISTERS / 8); }

constexpr hn::Repartition<hwy::bfloat16_t, FloatTag> bf16;

// The type of the queries and the attention weights.
template <Storage storage>
using Factor =
    std::conditional_t<storage == Storage::bytes, std::uint8_t,
                       std::conditional_t<storage == Storage::bfloat16 && HWY_NATIVE_DOT_BF16, hwy::bfloat16_t, float>>;

template <Storage storage>
using Sum = std::conditional_t<storage == Storage::bytes, Integers, Floats>;

HWY_INLINE Integers add_byte_products(Integers unsigned_bytes, Integers signed_bytes, Integers sum) {
  const auto a = hn::BitCast(hn::Repartition<std::uint8_t, FloatTag>(), unsigned_bytes);
  const auto b = hn::BitCast(hn::Repartition<std::int8_t, FloatTag>(), signed_bytes);
  if constexpr (byte_products_saturate) {
    const hn::Repartition<std::int16_t, FloatTag> i16;
    return hn::Add(sum, hn::WidenMulPairwiseAdd(i32, hn::SatWidenMulPairwiseAdd(i16, a, b), hn::Set(i16, 1)));
  } else {
    return hn::SumOfMulQuadAccumulate(i32, a, b, sum);
  }
}

// sums += factors [rows x words' worth] times a strip of a tile. Key bytes are unsigned, and value bytes signed.
template <Storage storage, bool keys, int rows, int vectors>
HWY_INLINE void add_products(const Factor<storage>* factors, int stride, const std::int32_t* tile,
                             const std::int32_t* next_tile, int words, Sum<storage> (&sums)[rows][vectors]) {
  constexpr int per_word = static_cast<int>(storage);
  constexpr int steps = sizeof(Factor<storage>) * per_word / 4;
  for (int word = 0; word < words; ++word) {
    // A token being generated reads each tile once, from memory, and the CPU cannot guess where the next one lies.
    for (int line = 0; rows < most_rows && line < vectors * lanes; line += 16) {
      hwy::Prefetch(next_tile + word * page_size + line);
    }
    HWY_UNROLL(2)
    for (int step = 0; step < steps; ++step) {
      Integers stored[vectors];
      HWY_UNROLL(4)
      for (int v = 0; v < vectors; ++v) {
        stored[v] = hn::Load(i32, tile + word * page_size + v * lanes);
        if (steps == 2)
          stored[v] = step == 0 ? hn::ShiftLeft<16>(stored[v]) : hn::And(stored[v], hn::Set(i32, ~0xFFFF));
      }
      HWY_UNROLL(6)
      for (int row = 0; row < rows; ++row) {
        std::int32_t bits = 0;
        std::memcpy(&bits, factors + row * stride + word * per_word + step, 4);
        const Integers factor = hn::Set(i32, bits);
        HWY_UNROLL(4)
        for (int v = 0; v < vectors; ++v) {
          Sum<storage>& sum = sums[row][v];
          if constexpr (storage == Storage::bytes) {
            sum = keys ? add_byte_products(stored[v], factor, sum) : add_byte_products(factor, stored[v], sum);
          } else if constexpr (std::is_same_v<Factor<storage>, float>) {
            sum = hn::MulAdd(hn::BitCast(f32, factor), hn::BitCast(f32, stored[v]), sum);
          } else {
            Floats unused = all(0);
            sum = hn::ReorderWidenMulAccumulate(f32, hn::BitCast(bf16, factor), hn::BitCast(bf16, stored[v]), sum,
                                                unused);
          }
        }
      }
    }
  }
}

// Multiplies `rows` rows of factors by tile(page) for each page, and stores a strip of the sum.
template <Storage storage, bool keys, int rows, int vectors = vectors_for(rows), class TileOf>
HWY_INLINE void multiply_strip(const Factor<storage>* factors, int stride, int words, const TileOf& tile_of,
                               float* output, int output_stride) {
  constexpr int page_words = keys ? max_head_size : page_size / static_cast<int>(storage);
  Sum<storage> sums[rows][vectors];
  HWY_UNROLL(24)
  for (int i = 0; i < rows * vectors; ++i) sums[i / vectors][i % vectors] = hn::Zero(hn::DFromV<Sum<storage>>());
  int page = 0;
  do {
    add_products<storage, keys>(factors + page * page_size, stride, tile_of(page), tile_of(page + 1),
                                std::min(page_words, words - page * page_words), sums);
  } while (!keys && ++page * page_words < words);
  HWY_UNROLL(24)
  for (int i = 0; i < rows * vectors; ++i) {
    float* destination = output + i / vectors * output_stride + i % vectors * lanes;
    if constexpr (storage == Storage::bytes) {
      hn::Store(hn::ConvertTo(f32, sums[i / vectors][i % vectors]), f32, destination);
    } else {
      hn::Store(sums[i / vectors][i % vectors], f32, destination);
    }
  }
}

// Stores value(0) to value(3) as factors.
template <class Value>
HWY_INLINE void store_four(const Value& value, float* factors) {
  for (int v = 0; v < 4; ++v) hn::StoreU(value(v), f32, factors + v * lanes);
}
template <class Value>
HWY_INLINE void store_four(const Value& value, hwy::bfloat16_t* factors) {
  hn::StoreU(hn::OrderedDemote2To(bf16, value(0), value(1)), bf16, factors);
  hn::StoreU(hn::OrderedDemote2To(bf16, value(2), value(3)), bf16, factors + 2 * lanes);
}
template <class Value>
HWY_INLINE void store_four(const Value& value, std::uint8_t* factors) {
  // Plain rounding would drop every small weight, though together they can be most of the attention. With thresholds
  // that vary by position, a fair share of them round up.
  static constexpr std::array<float, page_size> thresholds = [] {
    std::array<float, page_size> spread{};
    for (int i = 0; i < page_size; ++i) spread[i] = (i * 39 % (4 * lanes) + 0.5F) / (4 * lanes);
    return spread;
  }();
  const auto level = [&](int v) HWY_ATTR {
    return hn::ConvertInRangeTo(i32, hn::Add(value(v), hn::LoadU(f32, &thresholds[v * lanes])));
  };
  store_bytes(level(0), level(1), level(2), level(3), factors);
}

// Returns what one unit of the query's scores is worth.
template <Storage storage>
HWY_INLINE float prepare_query(const KeyValues& memory, int slot, const float* query, Factor<storage>* factors) {
  const int size = memory.head_size();
  if constexpr (storage == Storage::bytes) {
    // The keys' steps move to the query, so that a score is a plain sum of bytes.
    const auto scaled = [&](int i) HWY_ATTR {
      return hn::Mul(load(query, i, size), hn::LoadU(f32, memory.scales(slot).key_step + i));
    };
    Floats largest = all(1e-30F);
    for (int i = 0; i < size; i += lanes) largest = hn::Max(largest, hn::Abs(scaled(i)));
    const float step = hn::ReduceMax(f32, largest) / signed_byte_limit;
    const hn::Rebind<std::int8_t, FloatTag> i8;
    for (int i = 0; i < size; i += lanes) {
      hn::StoreU(hn::DemoteTo(i8, nearest(hn::Mul(scaled(i), all(1 / step)))), i8,
                 reinterpret_cast<std::int8_t*>(factors) + i);
    }
    return step;
  } else {
    for (int i = 0; i < size; i += 4 * lanes) {
      store_four([&](int v) HWY_ATTR { return load(query, i + v * lanes, size); }, factors + i);
    }
    return 1;
  }
}

// Masks the scores from `visible` up to `size`, and returns the largest of the rest.
HWY_INLINE float mask_scores(float* scores, int visible, int size) {
  for (int i = visible / lanes * lanes; i < size; i += lanes) {
    const auto seen = hn::FirstN(f32, std::max(visible - i, 0));
    hn::Store(hn::IfThenElse(seen, hn::Load(f32, scores + i), all(std::numeric_limits<float>::lowest())), f32,
              scores + i);
  }
  Floats largest = hn::Load(f32, scores);
  for (int i = 0; i < size; i += 4 * lanes) {
    const auto score = [&](int v) HWY_ATTR { return hn::Load(f32, scores + i + v * lanes); };
    largest = hn::Max(largest, hn::Max(hn::Max(score(0), score(1)), hn::Max(score(2), score(3))));
  }
  return hn::ReduceMax(f32, largest);
}

// Softmax, short of the division: returns the weights' sum.
template <Storage storage>
HWY_INLINE float weigh(const float* scores, int size, float largest, float scale, Factor<storage>* weights) {
  // As bytes, the largest weight is 255.
  const float top = storage == Storage::bytes ? 7.9943534F : 0;
  const Floats shift = all(top - largest * scale);
  Floats sums[4] = {all(0), all(0), all(0), all(0)};
  for (int i = 0; i < size; i += 4 * lanes) {
    store_four(
        [&](int v) HWY_ATTR {
          const Floats exponent = hn::MulAdd(hn::Load(f32, scores + i + v * lanes), all(scale), shift);
          const Floats weight = power_of_two<storage == Storage::floats>(exponent);
          sums[v] = hn::Add(sums[v], weight);
          return weight;
        },
        weights + i);
  }
  return hn::ReduceSum(f32, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
}

struct Query {
  const float* input;
  float* output;
  int visible;
};

template <Storage storage, int rows>
HWY_NOINLINE void attend_rows(const KeyValues& memory, const AttentionScope& scope, const Query* queries) {
  constexpr int strip = vectors_for(rows) * lanes;
  const int size = memory.head_size();
  const int visible = queries[rows - 1].visible;
  const int positions = round_up(visible, 4 * lanes);
  // An odd number of cache lines keeps the rows from competing for the same cache sets.
  const int stride = round_up(visible, 2 * page_size) + page_size;
  thread_local Buffer buffer;
  float* scores = buffer.hold<float>(std::size_t{2} * most_rows * round_up(stride, 1024));
  auto* weights = reinterpret_cast<Factor<storage>*>(scores + most_rows * stride);

  HWY_ALIGN Factor<storage> factors[rows * max_head_size];
  float scales[rows];
  for (int row = 0; row < rows; ++row) {
    const float unit = prepare_query<storage>(memory, scope.slot, queries[row].input, factors + row * max_head_size);
    scales[row] = unit * log2_e / std::sqrt(static_cast<float>(size));
  }
  const int key_rows = memory.key_rows();
  const int last_page = (visible - 1) / page_size;
  for (int first = 0; first < visible; first += strip) {
    const auto tile = [&](int ahead) {
      const int page = first / page_size + ahead;
      return (page <= last_page ? memory.key_tile(page, scope.slot) : memory.value_tile(0, scope.slot, 0)) +
             first % page_size;
    };
    if (visible - first <= lanes) {
      // A class token makes the length one more than whole pages.
      multiply_strip<storage, true, rows, 1>(factors, max_head_size, key_rows, tile, scores + first, stride);
    } else {
      multiply_strip<storage, true, rows>(factors, max_head_size, key_rows, tile, scores + first, stride);
    }
  }

  float largest[rows];
  for (int row = 0; row < rows; ++row)
    largest[row] = mask_scores(scores + row * stride, queries[row].visible, positions);
  for (int row = 0; row < rows; ++row) {
    Factor<storage>* row_weights = weights + row * stride;
    scales[row] = 1 / weigh<storage>(scores + row * stride, positions, largest[row], scales[row], row_weights);
    for (int i = 0; scope.received != nullptr && i < queries[row].visible; ++i) {
      scope.received[i] += hwy::ConvertScalarTo<float>(row_weights[i]) * scales[row];
    }
  }

  for (int channel = 0; channel < size; channel += strip) {
    HWY_ALIGN float sums[rows * strip];
    const auto tile = [&](int page) { return memory.value_tile(std::min(page, last_page), scope.slot, channel); };
    multiply_strip<storage, false, rows>(weights, stride, divide_up(visible, static_cast<int>(storage)), tile, sums,
                                         strip);
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < strip; i += lanes) {
        Floats result = hn::Mul(hn::Load(f32, sums + row * strip + i), all(scales[row]));
        if constexpr (storage == Storage::bytes) {
          const KeyValues::Scales& values = memory.scales(scope.slot);
          result = hn::MulAdd(result, hn::LoadU(f32, values.value_step + channel + i),
                              hn::LoadU(f32, values.value_mean + channel + i));
        }
        store(result, queries[row].output, channel + i, size);
      }
    }
  }
}

template <Storage storage>
void attend(const KeyValues& memory, const AttentionScope& scope, ConstMatrix queries, Matrix output) {
  const int heads = queries.columns / memory.head_size();
  const int total = queries.rows * heads;
  for (int done = 0; done < total;) {
    const int left = total - done;
    const int rows = left >= most_rows ? most_rows : left >= 3 ? 3 : 1;
    Query batch[most_rows];
    for (int i = 0; i < rows; ++i, ++done) {
      const int row = done / heads;
      const int column = done % heads * memory.head_size();
      batch[i] = {queries.row(row) + column, output.row(row) + column, scope.visible + (scope.causal ? row : 0)};
    }
    if (rows == most_rows) {
      attend_rows<storage, most_rows>(memory, scope, batch);
    } else if (rows == 3) {
      attend_rows<storage, 3>(memory, scope, batch);
    } else {
      attend_rows<storage, 1>(memory, scope, batch);
    }
  }
}

void attend_slot(const KeyValues& memory, const AttentionScope& scope, ConstMatrix queries, Matrix output) {
  switch (memory.storage()) {
    case Storage::floats:
      return attend<Storage::floats>(memory, scope, queries, output);
    case Storage::bfloat16:
      return attend<Storage::bfloat16>(memory, scope, queries, output);
    case Storage::bytes:
      return attend<Storage::bytes>(memory, scope, queries, output);
  }
}

}  // namespace
}  // namespace vidask::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vidask::kernels {

HWY_EXPORT(attend_slot);
void attend(const KeyValues& memory, const AttentionScope& scope, ConstMatrix queries, Matrix output) {
  HWY_DYNAMIC_DISPATCH(attend_slot)(memory, scope, queries, output);
}

}  // namespace vidask::kernels
#endif
