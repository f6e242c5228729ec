#include "eval/scoring/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace vidask::eval {
namespace {

constexpr double significance = 0.05;

// The regularised incomplete beta function, from its continued fraction (DLMF 8.17.22).
double incomplete_beta(double a, double b, double x) {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(b, a, 1 - x);
  constexpr int terms = 300;
  double tail = 0;
  for (int m = terms; m >= 0; --m) {
    tail = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / (1 + tail);
    if (m > 0) tail = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / (1 + tail);
  }
  int sign = 0;
  const double log_beta = lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
  return std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) / (a * (1 + tail));
}

double critical_value(std::size_t clusters) {
  double low = 1.9, high = 13;  // For endless degrees of freedom, and for one.
  while (high - low > 1e-10) {
    const double middle = (low + high) / 2;
    (student_tail(middle, static_cast<double>(clusters - 1)) > significance ? low : high) = middle;
  }
  return high;
}

struct Mean {
  double value = 0;
  double variance = 0;
  double count = 0;
};

Mean clustered_mean(std::span<const Cluster> clusters) {
  double count = 0, sum = 0, squares = 0;
  for (const Cluster& cluster : clusters) {
    count += cluster.count;
    sum += cluster.sum;
  }
  if (count == 0) return {};
  const double mean = sum / count, videos = static_cast<double>(clusters.size());
  for (const Cluster& cluster : clusters) squares += std::pow(cluster.sum - mean * cluster.count, 2);
  return {mean, videos > 1 ? squares / (count * count) * videos / (videos - 1) : 0, count};
}

}  // namespace

double student_tail(double t, double degrees_of_freedom) {
  return incomplete_beta(degrees_of_freedom / 2, 0.5, degrees_of_freedom / (degrees_of_freedom + t * t));
}

Estimate wilson_interval(double value, double variance, double count, std::size_t clusters) {
  if (clusters < 2) return {100 * value, 0, 100};
  const double spread = value * (1 - value);
  // When all answers are right, or all wrong, nothing shows that a video's questions are independent.
  const double size = spread <= 0    ? static_cast<double>(clusters)
                      : variance > 0 ? std::min(count, spread / variance)
                                     : count;
  const double t = critical_value(clusters), weight = t * t / size;
  const double centre = (value + weight / 2) / (1 + weight);
  const double reach = std::sqrt(weight * (spread + weight / 4)) / (1 + weight);
  return {100 * value, 100 * std::clamp(centre - reach, 0.0, value), 100 * std::clamp(centre + reach, value, 1.0)};
}

Estimate proportion(std::span<const Cluster> clusters) {
  const Mean mean = clustered_mean(clusters);
  Estimate estimate = wilson_interval(mean.value, mean.variance, mean.count, clusters.size());
  // In this order, 57 of 100 is 57 exactly.
  if (mean.count > 0) estimate.value = std::round(mean.value * mean.count) * 100 / mean.count;
  return estimate;
}

Estimate mean_difference(std::span<const Cluster> clusters) {
  const Mean mean = clustered_mean(clusters);
  if (clusters.size() < 2) return {100 * mean.value, -100, 100};
  // Videos that all give the same difference still leave room for others that do not: the rule of three.
  const double reach = mean.variance > 1e-20 ? critical_value(clusters.size()) * std::sqrt(mean.variance)
                                             : 3 / static_cast<double>(clusters.size());
  return {100 * mean.value, 100 * std::max(mean.value - reach, -1.0), 100 * std::min(mean.value + reach, 1.0)};
}

double sign_flip_p_value(std::span<const Cluster> clusters) {
  std::vector<std::size_t> sizes;
  double total = 0, squares = 0;
  std::size_t most = 0;
  for (const Cluster& cluster : clusters) {
    if (cluster.sum == 0) continue;
    most += sizes.emplace_back(std::abs(cluster.sum));
    total += cluster.sum;
    squares += std::pow(cluster.sum, 2);
  }
  if (total == 0) return 1;
  constexpr std::size_t most_exact_steps = 20'000'000;
  if (sizes.size() * most > most_exact_steps) {
    return std::erfc((std::abs(total) - 1) / std::sqrt(squares) / std::numbers::sqrt2);
  }
  // The distribution of what the negative videos add up to, as far as it leaves the total this large.
  std::vector<double> chances((most - static_cast<std::size_t>(std::abs(total))) / 2 + 1);
  chances[0] = 1;
  for (const std::size_t size : sizes) {
    for (std::size_t i = chances.size(); i-- > 0;) chances[i] = (chances[i] + (i >= size ? chances[i - size] : 0)) / 2;
  }
  double tail = 0;
  for (const double chance : chances) tail += chance;
  return std::min(1.0, 2 * tail);
}

}  // namespace vidask::eval
