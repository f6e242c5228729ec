#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "eval/datasets/dataset.h"
#include "vidask/scoring.h"

namespace vidask::eval {

struct Prediction {
  enum class Outcome : std::uint8_t { answered, unparsed, refused, failed, missing };

  Outcome outcome = Outcome::missing;
  std::optional<int> choice;    // Among Item::options, from 0.
  std::string text;             // The answer to a free-form question.
  std::optional<bool> verdict;  // A judge's. It decides, unless `text` matches a reference.
  std::optional<TimeSpan> span;
  // Where the chosen and the right option were shown, if the options were shuffled.
  std::optional<int> choice_position;
  std::optional<int> answer_position;
};

bool is_correct(const Item& item, const Prediction& prediction);
// Whether a free-form answer is one of the item's references, apart from case, punctuation, articles and number words.
bool matches_reference(const Item& item, std::string_view answer);

// `predictions` has one entry for each of the dataset's items, in their order. To score a sample, drop the other items.
Scores score(const Dataset& dataset, std::span<const Prediction> predictions);

// Both have one entry for each item. Unlabelled items are left out.
PairedTest paired_test(std::span<const Item> items, std::span<const Prediction> first,
                       std::span<const Prediction> second);

// The accuracy on some of the items, such as those in a band of video complexity.
Estimate accuracy_of(std::span<const Item> items, std::span<const Prediction> predictions,
                     std::span<const std::size_t> indices);

}  // namespace vidask::eval
