#include "nn/sampling.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/rows.h"

namespace vidask::nn {

int sample_token(std::span<const float> logits, float temperature, float top_p, std::mt19937_64& random) {
  const int likeliest = kernels::index_of_largest(logits);
  if (temperature <= 0) return likeliest;

  // Tokens this much less likely than the best add up to almost nothing, and leaving them out shortens the sort.
  constexpr float negligible = -20;
  std::vector<std::pair<double, int>> candidates;
  double total = 0;
  for (int token = 0; token < std::ssize(logits); ++token) {
    const float relative = (logits[token] - logits[likeliest]) / temperature;
    if (relative > negligible) total += candidates.emplace_back(std::exp(relative), token).first;
  }
  std::ranges::sort(candidates, std::greater());
  double nucleus = 0;
  std::size_t count = 0;
  while (count < candidates.size() && (count == 0 || nucleus < top_p * total)) nucleus += candidates[count++].first;

  // The standard distributions may differ between libraries; this gives the same draw for a seed everywhere.
  double draw = std::ldexp(static_cast<double>(random() >> 11), -53) * nucleus;
  for (const auto& [weight, token] : std::span(candidates).first(count)) {
    draw -= weight;
    if (draw < 0) return token;
  }
  return likeliest;
}

bool ends_in_loop(std::span<const int> tokens) {
  // Three rounds and 24 tokens: a number such as 1000000000, or a word said thrice, is no loop.
  constexpr std::size_t fewest_rounds = 3;
  constexpr std::size_t fewest_tokens = 24;
  constexpr std::size_t longest_period = 128;
  for (std::size_t period = 1; period <= longest_period; ++period) {
    const std::size_t length = std::max(fewest_tokens, fewest_rounds * period);
    if (length > tokens.size()) break;
    const std::span<const int> tail = tokens.last(length);
    if (std::ranges::equal(tail.subspan(period), tail.first(length - period))) return true;
  }
  return false;
}

}  // namespace vidask::nn
