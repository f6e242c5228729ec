#include <algorithm>

#include "curate/items.h"
#include "curate/project_file.h"
#include "curate/video_names.h"
#include "eval/datasets/cells.h"
#include "eval/datasets/choices.h"
#include "timeline/fail_alone.h"
#include "vidask/curation.h"

namespace vidask {
namespace {

constexpr auto columns = std::to_array<std::string_view>({"video", "question", "answer", "confusing", "type"});

struct ImportedRow {
  const eval::Row* row = nullptr;
  RecordId video = 0;
  Annotation annotation;
  Author by;
};

std::optional<TimeSpan> span_in(const Records& records, const eval::Row& row) {
  const std::optional<double> start = eval::seconds_in(row["start"]);
  const std::optional<double> end = eval::seconds_in(row["end"]);
  if (start.has_value() != end.has_value()) fail(ErrorCode::bad_input, "it has only one of \"start\" and \"end\"");
  if (start) return TimeSpan{*start, *end};
  const std::vector<TimeSpan> spans = eval::spans_in(records, row.first_of({"span", "spans"}));
  if (spans.empty()) return std::nullopt;
  return TimeSpan{std::ranges::min(spans, {}, &TimeSpan::start).start, std::ranges::max(spans, {}, &TimeSpan::end).end};
}

Author author_in(const eval::Row& row, const Author& otherwise) {
  if (const std::string model = eval::text_in(row["model"]); !model.empty()) return {model, true};
  const std::string name = eval::text_in(row.first_of({"by", "author", "annotator"}));
  return name.empty() ? otherwise : Author{name, otherwise.is_model};
}

Annotation annotation_in(const Records& records, const eval::Row& row) {
  Annotation annotation{.question = eval::text_in(row["question"]),
                        .confusing = eval::text_in(row.first_of({"confusing", "confusing_answer", "wrong_answer"})),
                        .type = question_type_of(eval::text_in(row["type"])),
                        .span = span_in(records, row),
                        .steps = eval::hints_in(records, row.first_of({"steps", "hints"}))};
  annotation.options = eval::options_in(records, row, annotation.question);
  return annotation;
}

const Value& answer_in(const eval::Row& row) { return row.first_of({"answer", "right_answer", "correct_answer"}); }

void check_columns(const eval::RowFile& file) {
  if (file.rows().empty() && file.records().bad_lines().empty()) {
    fail(ErrorCode::bad_input, "{} holds no question", file.path().string());
  }
  for (const char* name : {"question", "type"}) {
    if (!file.rows().empty() && std::ranges::none_of(file.rows(), [&](const auto& row) { return row.has(name); })) {
      fail(ErrorCode::bad_input, "{} has no column \"{}\"", file.path().string(), name);
    }
  }
}

}  // namespace

StepResult import_questions(Project& project, const fs::path& path, const Author& by) {
  const eval::RowFile file(path, columns);
  check_columns(file);
  const curate::VideoNames videos(project);
  std::vector<BadRow> bad_rows;
  std::vector<ImportedRow> rows;
  eval::ChoiceColumn answers(eval::Naming::any, DatasetOptions().answer_base);
  file.read_each(bad_rows, [&](const eval::Row& row) {
    const std::string video = eval::text_in(row.first_of({"video", "video_name", "video_path", "file"}));
    if (video.empty()) fail(ErrorCode::bad_input, "it names no video");
    rows.push_back({&row, videos.find(video), annotation_in(file.records(), row), author_in(row, by)});
    const std::vector<std::string>& options = rows.back().annotation.options;
    if (!options.empty()) answers.add(eval::readings_of(answer_in(row), options), eval::has_columns_from_one(row));
  });
  try {
    answers.check_base(path, "");
  } catch (const Error&) {
    fail(ErrorCode::bad_input, "the answers in {} seem to count from 1; give letters, or count from 0", path.string());
  }

  StepResult result;
  project.file().transaction([&] {
    for (auto& [row, video, annotation, author] : rows) {
      try {
        if (annotation.options.empty()) {
          annotation.answer = eval::text_in(answer_in(*row));
        } else {
          annotation.right_option = answers.choice(eval::readings_of(answer_in(*row), annotation.options)).value_or(-1);
        }
        ++(curate::add_once(project, video, annotation, author) ? result.done : result.unchanged);
      } catch (const Error& error) {
        if (timeline::stops_batch(error)) throw;
        bad_rows.push_back(file.bad_row(*row, error.what()));
      }
    }
  });
  for (const BadRow& row : bad_rows) result.problems.push_back({row.file + ", " + row.place, row.cause});
  return result;
}

}  // namespace vidask
