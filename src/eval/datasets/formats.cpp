#include "eval/datasets/formats.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "eval/datasets/cells.h"

namespace vidask::eval {
namespace {

using Names = std::initializer_list<std::string_view>;

std::string id_from(const Row& row, Names names) { return id_in(row.first_of(names).text); }

void add_type(Item& item, const Value& cell, std::string_view prefix = {}) {
  if (const std::string type = text_in(cell); !type.empty()) item.types.push_back(std::string(prefix) + type);
}

std::string numbered(const std::string& stem, FileState& state) {
  return stem + "_" + std::to_string(state.counts.by_stem[stem]++);
}

std::optional<TimeSpan> range_in(const Row& row) {
  const std::optional<double> start = seconds_in(row["start"]), end = seconds_in(row["end"]);
  if (!start && !end) return std::nullopt;
  if (!end || *end < start.value_or(0)) fail(ErrorCode::bad_input, "its end is missing, or lies before its start");
  return TimeSpan{start.value_or(0), *end};
}

bool is_next(const Row& row) { return row.has("qid") && row.has("a0"); }

void read_next(const Row& row, FileState& /*state*/, Item& item) {
  item.video = id_from(row, {"video", "video_id"});
  if (const std::string number = id_from(row, {"qid"}); !number.empty()) item.id = item.video + "_" + number;
  add_type(item, row["type"]);
}

void read_egoschema(const Row& row, FileState& /*state*/, Item& item) {
  item.id = item.video = row.key.empty() ? id_from(row, {"q_uid", "video_idx"}) : id_in(row.key);
}

void read_videoads(const Row& row, FileState& state, Item& item) {
  item.id = id_from(row, {"question_id"});
  item.video = id_from(row, {"video_name"});
  item.subtitle = id_from(row, {"videoID"});
  // The authors' loader never looks a question up by its id, so nothing says that two videos cannot share one.
  if (!state.ids_count_by_video) {
    std::unordered_set<std::string_view> ids;
    for (const Row& each : state.file.rows()) ids.insert(each["question_id"].text);
    state.ids_count_by_video = ids.size() * 2 <= state.file.rows().size();
  }
  if (*state.ids_count_by_video && !item.id.empty()) item.id = item.subtitle + "_" + item.id;
  item.hints = hints_in(state.file.records(), row["hints"]);
  item.spans = spans_in(state.file.records(), row["spans"]);  // Only an export of ours has them.
  add_type(item, row["type"]);
}

void read_videomme(const Row& row, FileState& /*state*/, Item& item) {
  item.id = id_from(row, {"question_id", "index"});
  item.video = id_from(row, {"videoID", "video", "video_id"});
  add_type(item, row["task_type"]);
  add_type(item, row["duration"], "duration: ");
  add_type(item, row["domain"], "domain: ");
}

void read_longvideobench(const Row& row, FileState& /*state*/, Item& item) {
  item.id = id_from(row, {"id"});
  item.video = id_from(row, {"video_path", "video_id"});
  item.subtitle = text_in(row["subtitle_path"]);
  item.subtitle_start = seconds_in(row["starting_timestamp_for_subtitles"]).value_or(0);
  item.duration = seconds_in(row["duration"]);
  add_type(item, row["question_category"]);
  if (const std::string group = id_from(row, {"duration_group"}); !group.empty()) {
    item.types.push_back("duration: " + group);
  }
  while (!item.options.empty() && item.options.back() == "N/A") item.options.pop_back();
}

void read_mlvu(const Row& row, FileState& state, Item& item) {
  add_type(item, row.first_of({"question_type", "task_type"}));
  item.id = numbered(item.types.empty() ? "mlvu" : item.types.front(), state);
  item.video = id_from(row, {"video", "video_name"});
  item.duration = seconds_in(row["duration"]);
}

void read_tempcompass(const Row& row, FileState& state, Item& item) {
  item.video = row.aspect.empty() ? id_from(row, {"video_id"}) : id_in(row.key);
  item.types = {row.aspect.empty() ? text_in(row["dim"]) : std::string(row.aspect)};
  item.id = numbered(item.video + "_" + item.types.front(), state);
}

void read_mvbench(const Row& row, FileState& state, Item& item) {
  add_type(item, row["task_type"]);
  if (item.types.empty()) item.types = {state.file.path().stem().string()};
  item.id = numbered(item.types.front(), state);
  item.video = id_from(row, {"video"});
  item.range = range_in(row);
}

void read_own(const Row& row, FileState& state, Item& item) {
  const Records& records = state.file.records();
  const bool has_ids = row.has("id") || row.has("question_id") || !row.key.empty();
  item.id = has_ids ? question_id_of(row) : std::to_string(item.row + 1);
  item.video = id_from(row, {"video", "video_path", "video_name", "video_id"});
  item.types = texts_in(records, row.first_of({"type", "types"}), "\n|;,");
  item.spans = spans_in(records, row["spans"]);
  if (std::ranges::any_of(item.spans, [](TimeSpan span) { return span.length() < 0; })) {
    fail(ErrorCode::bad_input, "a span ends before it starts");
  }
  item.hints = hints_in(records, row["hints"]);
  item.range = range_in(row);
  item.subtitle = text_in(row["subtitle"]);
  item.duration = seconds_in(row["duration"]);
}

bool has_video(const Row& row) {
  return row.has("video") || row.has("video_path") || row.has("video_name") || row.has("video_id");
}

// The first that recognises a row is taken.
constexpr auto formats = std::to_array<Format>({
    {"intentqa", Naming::number, [](const Row& row) { return is_next(row) && row.has("lemma"); }, read_next},
    {"nextgqa", Naming::any,
     [](const Row& row) { return is_next(row) && row["answer"].text.size() > 1 && !whole_number_in(row["answer"]); },
     read_next},
    {"nextqa", Naming::number, is_next, read_next},
    // LLoVi's few-shot file has no column that names the video.
    {"egoschema", Naming::number,
     [](const Row& row) { return row.has("q_uid") || row.has("video_idx") || (row.has("0") && !has_video(row)); },
     read_egoschema},
    {"videoads", Naming::letter, [](const Row& row) { return row.has("video_name") && row.has("videoID"); },
     read_videoads},
    {"videomme", Naming::letter, [](const Row& row) { return row.has("sub_category") && row.has("task_type"); },
     read_videomme},
    {"longvideobench", Naming::number, [](const Row& row) { return row.has("question_category") && has_video(row); },
     read_longvideobench},
    {"mlvu", Naming::letter, [](const Row& row) { return row.has("video_name") && row.has("task_type"); }, read_mlvu},
    {"mlvu", Naming::text, [](const Row& row) { return row.has("question_type") && row.has("candidates"); }, read_mlvu},
    {"tempcompass", Naming::letter, [](const Row& row) { return row.has("dim") || !row.aspect.empty(); },
     read_tempcompass},
    {"mvbench", Naming::text,
     [](const Row& row) { return row.has("video") && row.has("candidates") && !row.has("id"); }, read_mvbench},
    {"questions", Naming::any, has_video, read_own},
});

}  // namespace

const Format* format_of(const Row& row) {
  if (!row.has("question")) return nullptr;
  const auto* const found = std::ranges::find_if(formats, [&](const Format& format) { return format.recognises(row); });
  return found != formats.end() ? found : nullptr;
}

std::span<const std::string_view> question_columns() {
  static constexpr auto names =
      std::to_array<std::string_view>({"question", "id", "question_id", "q_uid", "qid", "video", "video_id",
                                       "video_name", "options", "answer", "type"});
  return names;
}

}  // namespace vidask::eval
