#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "eval/datasets/dataset.h"
#include "formats/records.h"

namespace vidask::eval {

// One question's entry in a file, wherever the file's layout puts it.
struct Row {
  const Value* value = nullptr;
  std::size_t index = 0;         // Among the file's rows, from 0.
  std::string_view key;          // Of the entry, or of its video, in a file that is one object.
  std::string_view aspect;       // TempCompass lists a video's questions by aspect.
  const Value* video = nullptr;  // Video-MME's results list them inside their video's record.

  // The row's own member, else its video's.
  const Value& operator[](std::string_view name) const;
  const Value& first_of(std::initializer_list<std::string_view> names) const;
  bool has(std::string_view name) const;
};

// A file of questions, or of something that is said about each question.
class RowFile {
 public:
  RowFile(const fs::path& path, std::span<const std::string_view> columns);

  const fs::path& path() const { return path_; }
  const Records& records() const { return records_; }
  const std::vector<Row>& rows() const { return rows_; }

  BadRow bad_row(const Row& row, std::string cause) const;
  // Lists the lines that are no rows, and the rows for which `read` throws.
  template <class Read>
  void read_each(std::vector<BadRow>& bad_rows, Read read) const {
    list_bad_lines(bad_rows);
    for (const Row& row : rows_) {
      try {
        read(row);
      } catch (const Error& error) {
        bad_rows.push_back(bad_row(row, error.what()));
      }
    }
  }

 private:
  void add_rows(const Value& container);
  void list_bad_lines(std::vector<BadRow>& bad_rows) const;
  std::string line_name(std::uint32_t line) const;

  fs::path path_;
  Records records_;
  std::vector<Row> rows_;
};

// The id of the question that a row of answers, types, spans or predictions is about. Empty if it names none.
std::string question_id_of(const Row& row);

// For a file in which nothing could be used.
[[noreturn]] void fail_with_first(const BadRow& row, std::string_view what_is_wanted);

}  // namespace vidask::eval
