#pragma once

#include "eval/scoring/predictions.h"

namespace vidask::eval {

struct PredictionFiles {
  std::vector<Prediction> predictions;  // One for each item.
  std::vector<BadRow> bad_rows;
  int unknown = 0;
};

// Reads options.predictions and options.spans, in any other tool's layout that docs/scoring.md lists. `rule` is for
// the replies that are parsed. Where TempCompass's replies record another question than the dataset's, it takes its
// place.
PredictionFiles read_predictions(Dataset& dataset, const ScoreOptions& options, answer::ParseRule rule,
                                 const Observer& observer);

}  // namespace vidask::eval
