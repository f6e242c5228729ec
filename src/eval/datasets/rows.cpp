#include "eval/datasets/rows.h"

#include <algorithm>

#include "eval/datasets/cells.h"

namespace vidask::eval {
namespace {

bool is_list_of_objects(const Value& value) {
  return value.is_list() && !value.items.empty() && value.items.front().is_object();
}

bool is_by_aspect(const Value& video) {
  return video.is_object() && !video.items.empty() && std::ranges::all_of(video.items, &Value::is_list) &&
         std::ranges::any_of(video.items, is_list_of_objects);
}

}  // namespace

const Value& Row::operator[](std::string_view name) const {
  const Value& own = (*value)[name];
  return own.is_null() && video != nullptr ? (*video)[name] : own;
}

const Value& Row::first_of(std::initializer_list<std::string_view> names) const {
  const Value& own = value->first_of(names);
  return own.is_null() && video != nullptr ? video->first_of(names) : own;
}

bool Row::has(std::string_view name) const { return value->has(name) || (video != nullptr && video->has(name)); }

RowFile::RowFile(const fs::path& path, std::span<const std::string_view> columns)
    : path_(path), records_(path, columns) {
  const Value& root = records_.root();
  const auto is_column = [&](std::string_view name) { return root.has(name); };
  const auto holds_one_value = [&](std::string_view name) { return root[name].is_scalar(); };
  // LLoVi, once it has scored, puts its records under "data".
  const Value& inner = root.first_of({"data", "questions", "predictions", "results", "logs"});
  if (root.is_object() && root["columns"].is_list()) {
    fail(ErrorCode::unsupported, "{} keeps its header apart from its rows; save it with orient=\"records\"",
         path.string());
  } else if (!inner.items.empty()) {
    add_rows(inner);
  } else if (std::ranges::any_of(columns, holds_one_value)) {
    rows_.push_back({&root});  // JSON Lines with one line.
  } else if (std::ranges::any_of(columns, is_column)) {
    fail(ErrorCode::unsupported, "{} holds columns rather than rows; save it with orient=\"records\"", path.string());
  } else {
    add_rows(root);
  }
}

void RowFile::add_rows(const Value& container) {
  rows_.reserve(container.items.size());
  for (const Value& entry : container.items) {
    if (is_list_of_objects(entry["questions"])) {
      for (const Value& row : entry["questions"].items) rows_.push_back({&row, rows_.size(), {}, {}, &entry});
    } else if (is_by_aspect(entry) && !entry.key.empty()) {
      for (const Value& aspect : entry.items) {
        for (const Value& row : aspect.items) rows_.push_back({&row, rows_.size(), entry.key, aspect.key});
      }
    } else {
      rows_.push_back({&entry, rows_.size(), entry.key});
    }
  }
}

std::string RowFile::line_name(std::uint32_t line) const {
  return (records_.is_csv() ? "row " : "line ") + std::to_string(line);
}

BadRow RowFile::bad_row(const Row& row, std::string cause) const {
  std::string place = row.value->line != 0 ? line_name(row.value->line) : "entry " + std::to_string(row.index + 1);
  if (!row.key.empty()) place += " (" + excerpt(row.key) + ")";
  return {path_.string(), std::move(place), std::move(cause)};
}

void RowFile::list_bad_lines(std::vector<BadRow>& bad_rows) const {
  for (const auto& [line, cause] : records_.bad_lines()) bad_rows.push_back({path_.string(), line_name(line), cause});
}

std::string question_id_of(const Row& row) {
  if (!row.key.empty() && row.aspect.empty()) return id_in(row.key);
  if (const Value& id = row.first_of({"id", "question_id", "q_uid", "quid", "video_idx"}); !id.is_null()) {
    return id_in(id.text);
  }
  const Value& video = row.first_of({"video", "video_id", "uid"});
  if (const Value& number = row["qid"]; !number.is_null()) {
    return (video.is_null() ? "" : id_in(video.text) + "_") + id_in(number.text);
  }
  return id_in(row["uid"].text);
}

void fail_with_first(const BadRow& row, std::string_view what_is_wanted) {
  fail(ErrorCode::bad_input, "{} has no usable {}. At {}: {}", row.file, what_is_wanted, row.place, row.cause);
}

}  // namespace vidask::eval
