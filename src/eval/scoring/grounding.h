#pragma once

#include "eval/scoring/scorer.h"

namespace vidask::eval {

struct Overlap {
  double iop = 0;  // The share of the prediction that lies in a true span.
  double iou = 0;
};

// Each is the best over the true spans, taken apart. The arithmetic is that of NExT-GQA's scorer, step for step, since
// a last digit can decide a threshold.
Overlap overlap_of(TimeSpan predicted, std::span<const TimeSpan> truths);

// Sets the three measures of grounding, if any question has both a true and a predicted span.
void add_grounding(std::span<const Item> items, std::span<const Prediction> predictions, Scores& scores);

}  // namespace vidask::eval
