#pragma once

#include "answer/reply_parser.h"
#include "eval/runs/run_folder.h"
#include "eval/scoring/scorer.h"

namespace vidask::eval {

// Questions and what became of each, as score() takes them.
struct Answered {
  Dataset dataset;
  std::vector<Prediction> predictions;
};

// A run's records, with the options back in the dataset's order.
Answered answered_in(const Run& run);
inline Scores score(const Run& run) {
  const Answered answered = answered_in(run);
  return score(answered.dataset, answered.predictions);
}

// Reads each choice from its raw reply again. Choices that came from the letters' probabilities or from a vote stay.
void parse_again(Run& run, answer::ParseRule rule);

// What a raw reply says about a question.
Prediction prediction_in(std::string_view reply, std::span<const std::string> options, answer::ParseRule rule);

}  // namespace vidask::eval
