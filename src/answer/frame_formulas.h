#pragma once

#include <span>
#include <vector>

#include "answer/material.h"
#include "vidask/answer.h"

namespace vidask::answer {

// Each gives places among a video's frames, rising and without repeats.

// `count` of `total` frames, as other benchmark tools number them. `formula` is linspace, interior or middles.
Picks frames_by_formula(AnswerOptions::Pick formula, std::size_t total, std::size_t count);

// The frames on screen at each whole step of 1 / fps that `span` holds, or at its start if it holds none.
Picks frames_at_rate(std::span<const double> times, TimeSpan span, double fps);

// The frames on screen at `wanted`, and then the middles of the longest gaps, until there are `count`.
Picks frames_filled_to(std::span<const double> times, std::span<const double> wanted, std::size_t count);

}  // namespace vidask::answer
