#pragma once

#include "eval/datasets/dataset.h"
#include "eval/datasets/rows.h"

namespace vidask::eval {

// Finds the question that each row of another tool's file is about. Give it the rows in order.
class QuestionMatcher {
 public:
  QuestionMatcher(const Dataset& dataset, const fs::path& file);

  // Nothing for a question that the dataset lacks. Throws for a row that names none, or one that was named before.
  std::optional<std::size_t> place_of(const Row& row);

 private:
  std::optional<std::size_t> find(const std::string& id);
  std::optional<std::size_t> place_of_sample(const Row& sample);

  std::span<const Item> items_;
  std::string file_name_;
  std::size_t next_ = 0;  // Most files follow the questions' order, and need no index.
  std::unordered_map<std::string_view, std::size_t> by_id_;
  std::unordered_multimap<std::size_t, std::size_t> by_row_;
  std::unordered_map<std::string, int> counts_;  // Of TempCompass's replies, by video and aspect.
  std::vector<bool> is_taken_;
};

}  // namespace vidask::eval
