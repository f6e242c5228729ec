#pragma once

#include <span>

#include "vidask/scoring.h"

// Questions about one video tend to be right or wrong together, so the video is the unit of every estimate here.
namespace vidask::eval {

// One video's questions. `sum` counts the right ones or, between two runs, the first's wins less the second's.
struct Cluster {
  int count = 0;
  int sum = 0;
};

// Wilson's interval at the effective sample size, so it stays within 0 to 100 and has a width at both ends.
Estimate proportion(std::span<const Cluster> clusters);

// Of an estimate in [0, 1] from `count` questions in `clusters` videos, with this variance.
Estimate wilson_interval(double value, double variance, double count, std::size_t clusters);

// A mean in [-1, 1], with Student's interval from the clustered standard error.
Estimate mean_difference(std::span<const Cluster> clusters);

// The chance of a total at least this far from 0 if each video's sum had a random sign. With one question a video,
// this is McNemar's exact test.
double sign_flip_p_value(std::span<const Cluster> clusters);

// P(|T| > t) for Student's distribution.
double student_tail(double t, double degrees_of_freedom);

}  // namespace vidask::eval
