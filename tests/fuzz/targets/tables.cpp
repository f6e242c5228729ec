// Files of rows, in CSV, JSON and JSON Lines.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "eval/datasets/cells.h"
#include "eval/scoring/prediction_file.h"
#include "formats/csv.h"
#include "formats/text_encoding.h"
#include "harness.h"
#include "library/table/questions.h"

namespace vidask::fuzz {
namespace {

constexpr auto columns = std::to_array<std::string_view>({"id", "question"});

// Parquet is Arrow's to parse.
fs::path table_file(std::string_view name, std::string_view text) {
  return scratch_file(name, text.starts_with("PAR1") ? "" : text);
}

void check_text(const Value& value) {
  check(is_utf8(value.key) && is_utf8(value.text));
  std::ranges::for_each(value.items, check_text);
}

void read_records(std::string_view text) {
  const Records records(table_file("rows.txt", text), columns);
  check_text(records.root());
  check(std::ranges::is_sorted(records.root().items, {}, &Value::line));
}

// A cell that we write is read back as it was, or with the apostrophe that disarms a formula.
void read_own_csv(std::string_view bytes) {
  const std::string cell = to_utf8(bytes, "the cell");
  check(is_utf8(cell));
  const Records records(scratch_file("own.csv", csv_row({"id", "question"}) + csv_row({1.0, cell})), columns);
  check(records.root().items.size() == 1 && records.bad_lines().empty());
  const std::string_view read = records.root().items[0]["question"].text;
  check(read == cell || read == "'" + cell || (read.empty() && trimmed(cell).empty()));
}

void check_span(TimeSpan span) { check(std::isfinite(span.start) && std::isfinite(span.end)); }

void read_cell(std::string_view text) {
  static const fs::path empty = scratch_file("empty.json", "[]");
  const Records records(empty, columns);  // It owns the lists that are read from the cell.
  const Value cell{.kind = Value::Kind::text, .text = text};
  eval::whole_number_in(cell);
  check_text(records.as_list(cell));
  try_to([&] { check(!is_utf8(text) || is_utf8(eval::id_in(text))); });
  try_to([&] { check(std::isfinite(eval::seconds_in(cell).value_or(0))); });
  try_to([&] { std::ranges::for_each(eval::spans_in(records, cell), check_span); });
  try_to([&] { check(std::ranges::count(eval::hints_in(records, cell), "") == 0); });
}

void check_dataset(const eval::Dataset& dataset) {
  check(!dataset.items.empty() && eval::places_by_id(dataset.items).size() == dataset.items.size());
  for (const eval::Item& item : dataset.items) {
    check(!item.id.empty() && !item.video.empty() && !item.question.empty() && is_utf8(item.question));
    check(item.options.size() <= max_choices && std::ranges::all_of(item.options, is_utf8));
    check(!item.answer || (*item.answer >= 0 && *item.answer < std::ssize(item.options)));
    check(!item.range || item.range->start <= item.range->end);
    std::ranges::for_each(item.spans, check_span);
  }
}

void read_dataset(std::string_view text) { check_dataset(eval::read_dataset(table_file("dataset.txt", text))); }

const fs::path& known_questions() {
  static const fs::path file = scratch_file("known.jsonl", R"(
{"id": "1", "video": "v", "question": "Who?", "options": ["a man", "a dog", "2"], "answer": "A"}
{"id": "v_0", "video": "v", "question": "Why?", "options": ["B", "A"], "answer": 1, "type": "cause"}
{"id": "v_order_0", "video": "v", "question": "What?", "answer": "tea"})");
  return file;
}

void read_side_file(std::string_view text) {
  const fs::path file = table_file("side.txt", text);
  for (const DatasetOptions& options : {DatasetOptions{.answers = file}, {.types = file}, {.truth_spans = file}}) {
    try_to([&] { check_dataset(eval::read_dataset(known_questions(), options)); });
  }
}

void read_predictions(std::string_view text) {
  static const eval::Dataset known = eval::read_dataset(known_questions());
  const fs::path file = table_file("predictions.txt", text);
  for (const ScoreOptions& options : {ScoreOptions{.predictions = file, .threads = 1}, {.spans = file}}) {
    try_to([&] {
      eval::Dataset dataset = known;
      const auto predictions = eval::read_predictions(dataset, options, answer::ParseRule::careful, {}).predictions;
      check_dataset(dataset);
      check(predictions.size() == dataset.items.size());
      for (std::size_t i = 0; i < predictions.size(); ++i) {
        const std::optional<int> choice = predictions[i].choice;
        check(!choice || (*choice >= 0 && *choice < std::ssize(dataset.items[i].options)));
        check_span(predictions[i].span.value_or(TimeSpan{}));
      }
    });
  }
}

void read_questionnaire(std::string_view text) {
  const std::vector<TableQuestion> questions = library::read_questions(table_file("questionnaire.txt", text));
  library::check_questions(questions);
  for (const TableQuestion& question : questions) {
    check(!question.name.empty() && (question.type == TableQuestion::Type::choice) == !question.options.empty());
  }
}

}  // namespace

const std::vector<Parser> parsers = {{"records", read_records},
                                     {"written", read_own_csv},
                                     {"cell", read_cell},
                                     {"dataset", read_dataset},
                                     {"side", read_side_file},
                                     {"predictions", read_predictions},
                                     {"questionnaire", read_questionnaire}};

}  // namespace vidask::fuzz
