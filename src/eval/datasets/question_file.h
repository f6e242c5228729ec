#pragma once

#include "eval/datasets/choices.h"
#include "eval/datasets/dataset.h"
#include "eval/datasets/formats.h"

namespace vidask::eval {

// A cell that holds an item's answer.
struct AnswerCell {
  std::size_t item = 0;
  const Row* row = nullptr;
  const Value* cell = nullptr;
};

// Gives the items their answers, and returns the places of those whose answer is bad.
std::vector<std::size_t> read_answers(const RowFile& file, std::span<const AnswerCell> cells, ChoiceColumn column,
                                      Dataset& dataset);

// One file's questions, of which none may be usable. Throws ErrorCode::unsupported for a file of anything else.
Dataset read_question_file(const fs::path& path, DatasetOptions::Base base, Counts& counts);

}  // namespace vidask::eval
