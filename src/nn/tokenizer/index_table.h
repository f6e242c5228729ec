#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace vidask::nn {

// A hash table of indices into an array that the caller keeps. It is one allocation, where a standard map would make
// one for each of 100,000 entries on every start.
class IndexTable {
 public:
  explicit IndexTable(std::size_t max_entries = 0) : slots_(std::bit_ceil(2 * max_entries + 2), empty) {}

  // `matches(index)` says whether that entry has the key whose hash is given.
  std::optional<int> find(std::uint64_t hash, const auto& matches) const {
    const int index = slots_[slot_of(hash, matches)];
    return index == empty ? std::nullopt : std::optional(index);
  }
  void assign(std::uint64_t hash, const auto& matches, int index) { slots_[slot_of(hash, matches)] = index; }

 private:
  static constexpr int empty = -1;

  std::size_t slot_of(std::uint64_t hash, const auto& matches) const {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::size_t slot = (hash * golden_ratio) >> (64 - std::countr_zero(slots_.size()));
    while (slots_[slot] != empty && !matches(slots_[slot])) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  std::vector<int> slots_;
};

}  // namespace vidask::nn
