#pragma once

#include <unordered_map>

#include "eval/datasets/choices.h"
#include "eval/datasets/rows.h"

namespace vidask::eval {

// How many rows came before, in this file and the shards before it.
struct Counts {
  std::size_t rows = 0;
  std::unordered_map<std::string, int> by_stem;  // For ids that number the questions of a video or a task.
};

// What a format's reader may use besides the row.
struct FileState {
  const RowFile& file;
  Counts& counts;
  std::optional<bool> ids_count_by_video;
};

struct Format {
  std::string_view name;
  Naming naming;  // Of its answers.
  bool (*recognises)(const Row& row);
  // Fills in all but the question, the options and the answer, which are read alike in every format.
  void (*read)(const Row& row, FileState& state, Item& item);
};

// Null for a row that is no question.
const Format* format_of(const Row& row);

// Names by which the header of a file of questions is known.
std::span<const std::string_view> question_columns();

}  // namespace vidask::eval
