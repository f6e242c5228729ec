#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vidask::library {

// A text's vector is indexed twice: as one bit for each number, which every search reads, and as one byte for each,
// which it reads for the few passages that the bits favour.
void append_signs(std::span<const float> vector, std::string& signs);
std::vector<std::int8_t> to_bytes(std::span<const float> vector);

// `query` has length 1.
float cosine_with_bytes(std::span<const float> query, std::span<const std::int8_t> bytes);

// Estimates a query's cosine with passages from their signs. The query keeps two bits for each number, its sign and
// whether it is large, which ranks much better than signs on both sides.
class SignScanner {
 public:
  explicit SignScanner(std::span<const float> query);

  // One for each passage in `signs`.
  void estimate(std::string_view signs, std::vector<float>& cosines) const;

 private:
  std::vector<std::uint64_t> signs_;
  std::vector<std::uint64_t> large_;
  float all_alike_ = 0;   // The estimate when every sign agrees.
  float cost_ = 0;        // Of a sign that differs.
  float large_cost_ = 0;  // On top of that, where the query's number is large.
};

}  // namespace vidask::library
