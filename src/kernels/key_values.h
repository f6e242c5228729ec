#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/matrix.h"

namespace vidask::kernels {

// The value is how many numbers share a 32-bit word, as the CPU's dot-product instructions take them.
enum class Storage { floats = 1, bfloat16 = 2, bytes = 4 };

inline constexpr int page_size = 64;
inline constexpr int max_head_size = 256;

// What attention looks at: keys and values by position, in a slot for each head (and layer, if they are kept).
// Different slots may be written at the same time.
class KeyValues {
 public:
  KeyValues() = default;
  KeyValues(Storage storage, int slots, int head_size);

  // Holds the first `positions` of `other`, sharing its full pages.
  KeyValues prefix(int positions) const;
  void reserve(int positions);
  // Rows are positions. Bytes are scaled to each channel's range, so they must be written all at once.
  void write(int slot, int first_position, ConstMatrix keys, ConstMatrix values);

  Storage storage() const { return storage_; }
  int head_size() const { return head_size_; }

  // Both kinds of tile have rows of page_size words. A key tile's row holds a word's worth of channels for each
  // position. A value tile's row holds a word's worth of positions for each of 64 channels; more follow in a new tile.
  int key_rows() const { return key_rows_; }
  std::int32_t* key_tile(int page, int slot) const {
    return reinterpret_cast<std::int32_t*>(pages_[page]->data()) + slot * slot_words_;
  }
  std::int32_t* value_tile(int page, int slot, int channel) const {
    return key_tile(page, slot) + (key_rows_ + channel / page_size * value_rows_) * page_size + channel % page_size;
  }

  // For bytes. Softmax ignores what all keys share, so their offset is not kept.
  struct Scales {
    float key_step[max_head_size];
    float value_step[max_head_size];
    float value_mean[max_head_size];
  };
  const Scales& scales(int slot) const { return scales_[slot]; }

 private:
  Storage storage_ = Storage::floats;
  int slots_ = 0;
  int head_size_ = 0;
  int key_rows_ = 0;
  int value_rows_ = 0;
  std::size_t slot_words_ = 0;
  std::vector<std::shared_ptr<Buffer>> pages_;
  std::vector<Scales> scales_;
};

}  // namespace vidask::kernels
