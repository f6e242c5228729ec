#include "kernels/rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rows.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vectors-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace vidask::kernels::HWY_NAMESPACE {
namespace {

void normalise(const float* input, int size, const Norm& norm, float* output) {
  Floats mean = all(0);
  if (norm.bias != nullptr) {
    for (int i = 0; i < size; i += lanes) mean = hn::Add(mean, load(input, i, size));
    mean = all(hn::ReduceSum(f32, mean) / size);
  }
  Floats squares = all(0);
  for (int i = 0; i < size; i += lanes) {
    Floats centred = hn::Sub(load(input, i, size), mean);
    if (i + lanes > size) centred = hn::IfThenElseZero(hn::FirstN(f32, size - i), centred);
    squares = hn::MulAdd(centred, centred, squares);
  }
  const Floats scale = all(1 / std::sqrt(hn::ReduceSum(f32, squares) / size + norm.epsilon));
  for (int i = 0; i < size; i += lanes) {
    const Floats scaled = hn::Mul(hn::Sub(load(input, i, size), mean), scale);
    const Floats bias = norm.bias != nullptr ? load(norm.bias, i, size) : all(0);
    store(hn::MulAdd(scaled, load(norm.weight, i, size), bias), output, i, size);
  }
}

void add(const float* values, int size, float* sums) {
  for (int i = 0; i < size; i += lanes) store(hn::Add(load(sums, i, size), load(values, i, size)), sums, i, size);
}

// Without these, a group's mean, which is large after an activation, would all land in its first value.
constexpr std::array<float, rotation_size> rotation_signs = [] {
  std::array<float, rotation_size> signs{};
  // A bent function: its transform is perfectly flat.
  for (int i = 0; i < rotation_size; ++i) signs[i] = std::popcount(unsigned(i & (i >> 3) & 7)) % 2 == 0 ? 1 : -1;
  return signs;
}();

template <int distance>
HWY_INLINE Floats butterflies_within(Floats values) {
  if constexpr (distance >= lanes) {
    return values;
  } else {
    const Integers lane = hn::Iota(i32, 0);
    const auto second = hn::RebindMask(f32, hn::TestBit(lane, hn::Set(i32, distance)));
    Floats partners;
    if constexpr (distance == 1) {
      partners = hn::Reverse2(f32, values);
    } else if constexpr (distance == 2) {
      partners = hn::Shuffle1032(values);
    } else {
      partners = hn::TableLookupLanes(values, hn::IndicesFromVec(f32, hn::Xor(lane, hn::Set(i32, distance))));
    }
    return butterflies_within<2 * distance>(hn::MulAdd(values, hn::IfThenElse(second, all(-1), all(1)), partners));
  }
}

// Returns the largest magnitude in the result.
float rotate(const float* input, int size, float* output) {
  constexpr int vectors = rotation_size / lanes;
  Floats largest = all(0);
  for (int start = 0; start < size; start += rotation_size) {
    Floats group[vectors];
    HWY_UNROLL(16)
    for (int i = 0; i < vectors; ++i) {
      group[i] = butterflies_within<1>(
          hn::Mul(hn::LoadU(f32, input + start + i * lanes), hn::LoadU(f32, &rotation_signs[i * lanes])));
    }
    HWY_UNROLL(4)
    for (int distance = 1; distance < vectors; distance *= 2) {
      HWY_UNROLL(16)
      for (int i = 0; i < vectors; ++i) {
        if ((i & distance) != 0) continue;
        const Floats difference = hn::Sub(group[i], group[i + distance]);
        group[i] = hn::Add(group[i], group[i + distance]);
        group[i + distance] = difference;
      }
    }
    Floats group_largest = all(0);
    HWY_UNROLL(16)
    for (int i = 0; i < vectors; ++i) {
      group_largest = hn::Max(group_largest, hn::Abs(group[i]));
      hn::StoreU(group[i], f32, output + start + i * lanes);
    }
    largest = hn::Max(largest, group_largest);
  }
  return hn::ReduceMax(f32, largest);
}

float rotate_and_quantise(const float* input, int size, float* work, std::uint8_t* bytes) {
  const float step = std::max(rotate(input, size, work), 1e-20F) / 127;
  const Floats scale = all(1 / step);
  for (int i = 0; i < size; i += 4 * lanes) {
    const auto level = [&](int vector) HWY_ATTR {
      return nearest(hn::MulAdd(hn::LoadU(f32, work + i + vector * lanes), scale, all(quantised_zero)));
    };
    store_bytes(level(0), level(1), level(2), level(3), bytes + i);
  }
  return step;
}

void turn_heads(float* heads, int size, const float* turns, int half) {
  for (float* head = heads; head < heads + size; head += 2 * half) {
    for (int i = 0; i < half; i += lanes) {
      const Floats x = load(head, i, half);
      const Floats y = load(head + half, i, half);
      const Floats cosine = load(turns, i, half);
      const Floats sine = load(turns + half, i, half);
      store(hn::NegMulAdd(y, sine, hn::Mul(x, cosine)), head, i, half);
      store(hn::MulAdd(x, sine, hn::Mul(y, cosine)), head + half, i, half);
    }
  }
}

HWY_INLINE Floats load_or_lowest(const float* values, int index, int size) {
  if (index + lanes <= size) return hn::LoadU(f32, values + index);
  return hn::LoadNOr(all(std::numeric_limits<float>::lowest()), f32, values + index, size - index);
}

float largest_of(const float* values, int size) {
  Floats largest = all(std::numeric_limits<float>::lowest());
  for (int i = 0; i < size; i += lanes) largest = hn::Max(largest, load_or_lowest(values, i, size));
  return hn::ReduceMax(f32, largest);
}

int index_of_largest(const float* values, int size) {
  const Floats largest = all(largest_of(values, size));
  for (int i = 0; i < size; i += lanes) {
    const auto lane = hn::FindFirstTrue(f32, hn::Eq(load_or_lowest(values, i, size), largest));
    if (lane >= 0) return std::min(i + static_cast<int>(lane), size - 1);
  }
  return 0;
}

float log_sum_exp(const float* values, int size) {
  const float largest = largest_of(values, size);
  Floats sum = all(0);
  for (int i = 0; i < size; i += lanes) {
    sum = hn::Add(sum, power_of_two(hn::Mul(hn::Sub(load_or_lowest(values, i, size), all(largest)), all(log2_e))));
  }
  return largest + std::log(hn::ReduceSum(f32, sum));
}

constexpr hn::Rebind<hwy::float16_t, FloatTag> f16;
constexpr hn::Rebind<std::uint16_t, FloatTag> u16;

void narrow_to_half(const float* values, int size, std::uint16_t* halves) {
  for (int i = 0; i < size; i += lanes) {
    const Floats clamped = hn::Clamp(load(values, i, size), all(-65504), all(65504));
    hn::StoreN(hn::BitCast(u16, hn::DemoteTo(f16, clamped)), u16, halves + i, size - i);
  }
}

void widen_half(const std::uint16_t* halves, int size, float* values) {
  for (int i = 0; i < size; i += lanes) {
    store(hn::PromoteTo(f32, hn::BitCast(f16, hn::LoadN(u16, halves + i, size - i))), values, i, size);
  }
}

}  // namespace
}  // namespace vidask::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vidask::kernels {

HWY_EXPORT(normalise);
void normalise(std::span<const float> input, const Norm& norm, float* output) {
  HWY_DYNAMIC_DISPATCH(normalise)(input.data(), input.size(), norm, output);
}

HWY_EXPORT(add);
void add(std::span<const float> values, float* sums) { HWY_DYNAMIC_DISPATCH(add)(values.data(), values.size(), sums); }

HWY_EXPORT(rotate);
void rotate(std::span<float> values) { HWY_DYNAMIC_DISPATCH(rotate)(values.data(), values.size(), values.data()); }

HWY_EXPORT(rotate_and_quantise);
float rotate_and_quantise(std::span<const float> input, float* work, std::uint8_t* bytes) {
  return HWY_DYNAMIC_DISPATCH(rotate_and_quantise)(input.data(), input.size(), work, bytes);
}

HWY_EXPORT(turn_heads);
void turn_heads(std::span<float> heads, std::span<const float> turns) {
  HWY_DYNAMIC_DISPATCH(turn_heads)(heads.data(), heads.size(), turns.data(), turns.size() / 2);
}

HWY_EXPORT(index_of_largest);
int index_of_largest(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(index_of_largest)(values.data(), values.size());
}

HWY_EXPORT(log_sum_exp);
float log_sum_exp(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(log_sum_exp)(values.data(), values.size());
}

HWY_EXPORT(narrow_to_half);
void narrow_to_half(std::span<const float> values, std::uint16_t* halves) {
  HWY_DYNAMIC_DISPATCH(narrow_to_half)(values.data(), values.size(), halves);
}

HWY_EXPORT(widen_half);
void widen_half(std::span<const std::uint16_t> halves, float* values) {
  HWY_DYNAMIC_DISPATCH(widen_half)(halves.data(), halves.size(), values);
}

}  // namespace vidask::kernels
#endif
