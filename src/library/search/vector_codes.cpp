#include "library/search/vector_codes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

namespace vidask::library {
namespace {

template <class Test>
std::vector<std::uint64_t> bits_where(std::span<const float> vector, const Test& test) {
  std::vector<std::uint64_t> words((vector.size() + 63) / 64);
  for (std::size_t i = 0; i < vector.size(); ++i) words[i / 64] |= std::uint64_t{test(vector[i])} << i % 64;
  return words;
}

bool is_positive(float value) { return value > 0; }

}  // namespace

void append_signs(std::span<const float> vector, std::string& signs) {
  const std::vector<std::uint64_t> words = bits_where(vector, is_positive);
  signs.append(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint64_t));
}

std::vector<std::int8_t> to_bytes(std::span<const float> vector) {
  float largest = 1e-12F;
  for (const float value : vector) largest = std::max(largest, std::abs(value));
  std::vector<std::int8_t> bytes(vector.size());
  std::ranges::transform(vector, bytes.begin(), [scale = 127 / largest](float value) {
    return static_cast<std::int8_t>(value * scale + std::copysign(0.5F, value));
  });
  return bytes;
}

float cosine_with_bytes(std::span<const float> query, std::span<const std::int8_t> bytes) {
  float product = 0;
  int squares = 0;
  for (std::size_t i = 0; i < std::min(query.size(), bytes.size()); ++i) {
    product += query[i] * static_cast<float>(bytes[i]);
    squares += bytes[i] * bytes[i];
  }
  return squares == 0 ? 0 : product / std::sqrt(static_cast<float>(squares));
}

SignScanner::SignScanner(std::span<const float> query) : signs_(bits_where(query, is_positive)) {
  const auto count = static_cast<float>(query.size());
  // One standard deviation is where the best two-bit code of normal numbers divides them.
  const auto is_large = [deviation = 1 / std::sqrt(count)](float value) { return std::abs(value) > deviation; };
  large_ = bits_where(query, is_large);

  float small_sum = 0;
  float large_sum = 0;
  for (const float value : query) (is_large(value) ? large_sum : small_sum) += std::abs(value);
  const auto large_count = static_cast<float>(std::ranges::count_if(query, is_large));
  // For normal numbers, the product with a vector's signs is this many times the cosine with the vector.
  const float gain = std::sqrt(2 * count / std::numbers::pi_v<float>);
  all_alike_ = (small_sum + large_sum) / gain;
  cost_ = 2 * small_sum / std::max(count - large_count, 1.0F) / gain;
  large_cost_ = 2 * large_sum / std::max(large_count, 1.0F) / gain - cost_;
}

void SignScanner::estimate(std::string_view signs, std::vector<float>& cosines) const {
  cosines.resize(signs.size() / (signs_.size() * sizeof(std::uint64_t)));
  const char* next = signs.data();
  for (float& cosine : cosines) {
    int different = 0;
    int different_and_large = 0;
    for (std::size_t i = 0; i < signs_.size(); ++i, next += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, next, sizeof word);
      word ^= signs_[i];
      different += std::popcount(word);
      different_and_large += std::popcount(word & large_[i]);
    }
    cosine = all_alike_ - cost_ * static_cast<float>(different) - large_cost_ * static_cast<float>(different_and_large);
  }
}

}  // namespace vidask::library
