#include "kernels/key_values.h"

#include <cstring>
#include <map>
#include <mutex>

#include "kernels/cpu.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/key_values.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vectors-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace vidask::kernels::HWY_NAMESPACE {
namespace {

// byte = value * scale + shift, for each channel.
struct Mapping {
  float scale[max_head_size];
  float shift[max_head_size];
};

struct Spread {
  Floats least;
  Floats most;
  Floats mean;
};

HWY_INLINE Spread spread_of(ConstMatrix matrix, int channel) {
  const Floats first = load(matrix.row(0), channel, matrix.columns);
  Spread spread{first, first, first};
  for (int row = 1; row < matrix.rows; ++row) {
    const Floats values = load(matrix.row(row), channel, matrix.columns);
    spread = {hn::Min(spread.least, values), hn::Max(spread.most, values), hn::Add(spread.mean, values)};
  }
  spread.mean = hn::Div(spread.mean, all(matrix.rows));
  return spread;
}

// Keys span 0 to 255. Values are centred on their mean, which then stands in for those whose weights round to zero.
void choose_mappings(ConstMatrix keys, ConstMatrix values, KeyValues::Scales& scales, Mapping& key_mapping,
                     Mapping& value_mapping) {
  const auto set = [](int channel, Floats range, float levels, Floats zero, float* steps, Mapping& mapping) HWY_ATTR {
    const Floats step = hn::Div(hn::Max(range, all(1e-20F)), all(levels));
    hn::StoreU(step, f32, steps + channel);
    hn::StoreU(hn::Div(all(1), step), f32, mapping.scale + channel);
    hn::StoreU(hn::Neg(hn::Div(zero, step)), f32, mapping.shift + channel);
  };
  for (int channel = 0; channel < keys.columns; channel += lanes) {
    const Spread key = spread_of(keys, channel);
    const Floats key_range = hn::Max(hn::Sub(key.most, key.least), hn::Mul(hn::Abs(key.least), all(1e-3F)));
    set(channel, key_range, 255, key.least, scales.key_step, key_mapping);
    const Spread value = spread_of(values, channel);
    const Floats reach = hn::Max(hn::Sub(value.most, value.mean), hn::Sub(value.mean, value.least));
    set(channel, hn::Max(reach, hn::Mul(hn::Abs(value.mean), all(1e-3F))), signed_byte_limit, value.mean,
        scales.value_step, value_mapping);
    hn::StoreU(value.mean, f32, scales.value_mean + channel);
  }
}

// The stored form of a row's channels, in the low bits of each lane.
template <Storage storage>
HWY_INLINE Integers encode(ConstMatrix matrix, int row, int channel, const Mapping& mapping) {
  const Floats values = load(matrix.row(row), channel, matrix.columns);
  if constexpr (storage == Storage::floats) {
    return hn::BitCast(i32, values);
  } else if constexpr (storage == Storage::bfloat16) {
    return hn::And(hn::ShiftRight<16>(hn::Add(hn::BitCast(i32, values), hn::Set(i32, 0x8000))), hn::Set(i32, 0xFFFF));
  } else {
    const Floats level =
        hn::MulAdd(values, hn::LoadU(f32, mapping.scale + channel), hn::LoadU(f32, mapping.shift + channel));
    return hn::And(nearest(level), hn::Set(i32, 0xFF));
  }
}

template <Storage storage>
void write(const KeyValues& memory, int slot, int first_position, ConstMatrix keys, ConstMatrix values,
           KeyValues::Scales* scales) {
  constexpr int per_word = static_cast<int>(storage);
  constexpr int bits = 32 / per_word;
  using Stored = hwy::UnsignedFromSize<bits / 8>;
  constexpr hn::Rebind<Stored, FloatTag> stored;
  Mapping key_mapping;
  Mapping value_mapping;
  if constexpr (storage == Storage::bytes) choose_mappings(keys, values, *scales, key_mapping, value_mapping);

  const int key_rows = memory.key_rows();
  for (int row = 0; row < keys.rows; ++row) {
    const int page = (first_position + row) / page_size;
    const int place = (first_position + row) % page_size;
    const int shift = place % per_word * bits;
    // Keeps the earlier positions of a word, and clears what an earlier use left in the rest.
    const Integers earlier = hn::Set(i32, static_cast<std::int32_t>((1U << shift) - 1));
    std::int32_t* key_words = memory.key_tile(page, slot) + place;
    std::int32_t* value_words = memory.value_tile(page, slot, 0) + place / per_word * page_size;
    Stored key[max_head_size];
    for (int channel = 0; channel < keys.columns; channel += lanes) {
      const auto encoded =
          hn::BitCast(hn::RebindToUnsigned<FloatTag>(), encode<storage>(keys, row, channel, key_mapping));
      if constexpr (storage == Storage::floats) {
        hn::StoreU(encoded, stored, key + channel);
      } else {
        hn::StoreU(hn::TruncateTo(stored, encoded), stored, key + channel);
      }
      std::int32_t* words =
          value_words + channel / page_size * page_size * (page_size / per_word) + channel % page_size;
      const Integers value = hn::ShiftLeftSame(encode<storage>(values, row, channel, value_mapping), shift);
      hn::Store(shift == 0 ? value : hn::OrAnd(value, hn::Load(i32, words), earlier), i32, words);
    }
    for (int word = 0; word < key_rows; ++word) std::memcpy(key_words + word * page_size, key + word * per_word, 4);
  }
}

void write_slot(const KeyValues& memory, int slot, int first_position, ConstMatrix keys, ConstMatrix values,
                KeyValues::Scales* scales) {
  switch (memory.storage()) {
    case Storage::floats:
      return write<Storage::floats>(memory, slot, first_position, keys, values, scales);
    case Storage::bfloat16:
      return write<Storage::bfloat16>(memory, slot, first_position, keys, values, scales);
    case Storage::bytes:
      return write<Storage::bytes>(memory, slot, first_position, keys, values, scales);
  }
}

}  // namespace
}  // namespace vidask::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vidask::kernels {

namespace {

// Fresh memory costs a fault and a clearing for every few kilobytes, so some finished pages are kept for reuse.
class SparePages {
 public:
  std::unique_ptr<Buffer> take(std::size_t size) {
    const std::lock_guard lock(mutex_);
    auto spare = pages_.extract(size);
    if (spare.empty()) return std::make_unique<Buffer>();
    bytes_ -= size;
    return std::move(spare.mapped());
  }

  void keep(std::size_t size, std::unique_ptr<Buffer> page) {
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    const std::lock_guard lock(mutex_);
    if (bytes_ + size > most_bytes) return;
    bytes_ += size;
    pages_.emplace(size, std::move(page));
  }

 private:
  std::mutex mutex_;
  std::multimap<std::size_t, std::unique_ptr<Buffer>> pages_;
  std::size_t bytes_ = 0;
};

std::shared_ptr<Buffer> new_page(std::size_t size) {
  static const auto shared = std::make_shared<SparePages>();
  std::unique_ptr<Buffer> page = shared->take(size);
  page->hold<std::byte>(size);
  return {page.release(), [size, spares = shared](Buffer* used) { spares->keep(size, std::unique_ptr<Buffer>(used)); }};
}

}  // namespace

KeyValues::KeyValues(Storage storage, int slots, int head_size)
    : storage_(storage),
      slots_(slots),
      head_size_(head_size),
      key_rows_(divide_up(head_size, static_cast<int>(storage))),
      value_rows_(page_size / static_cast<int>(storage)),
      slot_words_(std::size_t{page_size} * (key_rows_ + divide_up(head_size, page_size) * value_rows_)),
      scales_(storage == Storage::bytes ? slots : 0) {
  instructions();
}

KeyValues KeyValues::prefix(int positions) const {
  KeyValues copy = *this;
  copy.pages_.resize(positions / page_size);
  if (positions % page_size != 0) {
    copy.reserve(positions);
    std::memcpy(copy.pages_.back()->data(), pages_[positions / page_size]->data(), slots_ * slot_words_ * 4);
  }
  return copy;
}

void KeyValues::reserve(int positions) {
  while (std::ssize(pages_) < divide_up(positions, page_size)) {
    pages_.push_back(new_page(slots_ * slot_words_ * 4));
  }
}

HWY_EXPORT(write_slot);
void KeyValues::write(int slot, int first_position, ConstMatrix keys, ConstMatrix values) {
  HWY_DYNAMIC_DISPATCH(write_slot)(*this, slot, first_position, keys, values,
                                   scales_.empty() ? nullptr : &scales_[slot]);
}

}  // namespace vidask::kernels
#endif
