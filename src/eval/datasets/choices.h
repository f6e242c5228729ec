#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eval/datasets/rows.h"

// A question's options, and which of them a cell names.
namespace vidask::eval {

// From a list, a cell or a column each; else from the lettered lines that end `question`, which loses them.
std::vector<std::string> options_in(const Records& records, const Row& row, std::string& question);

// Whether the options' columns are option1, option2 and so on, so that an answer of 2 may well mean the second.
bool has_columns_from_one(const Row& row);

// How a file names an option.
enum class Naming { any, number, letter, text };

// Every way to read one cell. They differ when the options are themselves numbers or letters.
struct Readings {
  std::optional<std::int64_t> number;  // As written, in range or not.
  std::optional<int> letter;
  std::optional<int> text;
  int options = 0;
};

Readings readings_of(const Value& cell, std::span<const std::string> options);

// Reads a column of answers or choices as a whole, since one cell may not show how it is meant.
class ChoiceColumn {
 public:
  // `usual` is the format's own naming.
  ChoiceColumn(Naming usual, DatasetOptions::Base base) : usual_(usual), base_(base) {}

  void add(const Readings& readings, bool columns_count_from_one = false);
  // Throws if the numbers seem to count from 1 and nobody said so. `option` is the one that says it.
  void check_base(const fs::path& file, std::string_view option) const;
  // Nothing if the cell names no option. Throws if it could name either of two.
  std::optional<int> choice(const Readings& readings) const;

 private:
  std::optional<int> by_number(const Readings& readings) const;

  Naming usual_;
  DatasetOptions::Base base_;
  // What the cells with one reading show.
  bool has_numbers_ = false, has_letters_ = false, has_texts_ = false;
  bool has_zero_ = false, hints_at_one_ = false;
};

}  // namespace vidask::eval
