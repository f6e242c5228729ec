#include "eval/scoring/prediction_file.h"

#include <algorithm>
#include <array>

#include "base/cpu_count.h"
#include "base/formatted.h"
#include "base/listing.h"
#include "base/thread_pool.h"
#include "eval/datasets/cells.h"
#include "eval/datasets/question_file.h"
#include "eval/scoring/question_matcher.h"

namespace vidask::eval {
namespace {

using Outcome = Prediction::Outcome;

constexpr auto prediction_columns =
    std::to_array<std::string_view>({"id", "question_id", "q_uid", "qid", "doc_id", "prediction", "pred", "choice",
                                     "answer", "response", "reply", "span", "start", "end"});

// The first of these members that the row has, even if it is null.
const Value* member_of(const Row& row, std::initializer_list<std::string_view> names) {
  const auto* const found = std::ranges::find_if(names, [&](std::string_view name) { return row.has(name); });
  return found != names.end() ? &row[*found] : nullptr;
}

// What a row says. A null pointer is something that its layout does not have.
struct PredictionRow {
  const Row* row = nullptr;
  std::size_t item = 0;
  const Value* choice = nullptr;  // Or a reply, in a file with one value for each id.
  const Value* reply = nullptr;
  const Value* truth = nullptr;
};

// "answer" is the prediction in EgoSchema's and AKeyS's files, and the truth in most others. To take the truth for the
// prediction would score 100%.
bool answer_is_prediction(const Row& row) {
  if (row.has("label")) return !row.has("question");
  const auto is_filled = [](const Value& member) { return !member.key.empty() && !member.is_null(); };
  const int id_columns = !row.key.empty() ? 0 : row.has("qid") && (row.has("video") || row.has("video_id")) ? 2 : 1;
  return std::ranges::count_if(row.value->items, is_filled) <= id_columns + 1;
}

PredictionRow entry_of(const Row& row) {
  if (!row.value->is_object()) return {.row = &row, .choice = row.value};
  PredictionRow entry{.row = &row,
                      .choice = member_of(row, {"prediction", "pred", "choice"}),
                      .reply = member_of(row, {"response", "reply", "video-llm-prediction", "filtered_resps", "resps"}),
                      .truth = &row.first_of({"truth", "label", "answer"})};
  // lmms-eval nests a reply in lists.
  while (entry.reply != nullptr && !entry.reply->items.empty()) entry.reply = entry.reply->items.data();
  if (entry.choice != nullptr || entry.reply != nullptr) return entry;
  if (row.has("answer") && !answer_is_prediction(row)) {
    fail(ErrorCode::bad_input,
         "it has no \"prediction\", and beside other columns \"answer\" may be the truth; rename it if it is not");
  }
  if (!row.has("answer")) {
    fail(ErrorCode::bad_input, "it has no \"prediction\", \"pred\", \"choice\", \"response\" or \"reply\"");
  }
  return {.row = &row, .choice = &row["answer"], .truth = &row["label"]};
}

bool is_numeral(const Value& cell) { return cell.number() || whole_number_in(cell); }

// Of several intervals LLoVi scores the first, and so does this.
std::optional<TimeSpan> first_span(const Records& records, const Value& cell) {
  const std::vector<TimeSpan> spans = spans_in(records, cell);
  return spans.empty() ? std::nullopt : std::optional(spans.front());
}

// TempCompass has rewritten some questions, and a reply must be read against the one that the model was asked.
void adopt_questions(const fs::path& replies, Dataset& dataset, const Observer& observer) {
  Counts counts;
  const Dataset asked = read_question_file(replies, DatasetOptions::Base::automatic, counts);
  const auto places = places_by_id(asked.items);
  int changed = 0;
  for (Item& item : dataset.items) {
    const auto found = places.find(item.id);
    if (found == places.end()) continue;
    const Item& own = asked.items[found->second];
    if (own.question != item.question || own.options != item.options || own.answer != item.answer) ++changed;
    item = own;
  }
  if (changed > 0) {
    observer.warn(formatted("{} replies answer another version of their question, and are scored against the one in {}",
                            changed, replies.string()));
  }
}

class Reader {
 public:
  Reader(Dataset& dataset, const ScoreOptions& options, answer::ParseRule rule)
      : result{std::vector<Prediction>(dataset.items.size())}, dataset_(dataset), options_(options), rule_(rule) {}

  void read_choices(const Observer& observer);
  void read_spans();

  PredictionFiles result;

 private:
  template <class Read>
  void read_rows(const RowFile& file, Read read);
  Prediction prediction_of(const PredictionRow& entry, const Records& records, const ChoiceColumn* numbers);
  void parse_replies();

  Dataset& dataset_;
  const ScoreOptions& options_;
  answer::ParseRule rule_;
  std::vector<std::pair<std::size_t, std::string_view>> replies_;  // Still to be parsed, with their items.
};

template <class Read>
void Reader::read_rows(const RowFile& file, Read read) {
  QuestionMatcher matcher(dataset_, file.path());
  const std::size_t bad_before = result.bad_rows.size();
  int matched = 0, unknown = 0;
  file.read_each(result.bad_rows, [&](const Row& row) {
    const std::optional<std::size_t> place = matcher.place_of(row);
    if (place) read(row, *place);
    ++(place ? matched : unknown);
  });
  result.unknown += unknown;
  if (matched > 0) return;
  if (result.bad_rows.size() > bad_before) fail_with_first(result.bad_rows[bad_before], "predictions");
  if (unknown == 0) fail(ErrorCode::bad_input, "{} has no rows", file.path().string());
  fail(ErrorCode::bad_input, "no id in {} is that of a question: it has ids such as {}, and the questions such as {}",
       file.path().string(), excerpt(question_id_of(file.rows().front())), excerpt(dataset_.items.front().id));
}

// `numbers` is null for a column of replies, in which "2" is no option's number. Replies are left for parse_replies.
Prediction Reader::prediction_of(const PredictionRow& entry, const Records& records, const ChoiceColumn* numbers) {
  const std::vector<std::string>& options = dataset_.items[entry.item].options;
  const bool has_reply = entry.reply != nullptr && !entry.reply->is_null();
  if (entry.choice != nullptr && entry.choice->is_list()) return {.span = first_span(records, *entry.choice)};
  if (entry.choice == nullptr && !has_reply) return {.outcome = records.is_csv() ? Outcome::unparsed : Outcome::failed};
  if (options_.verdicts) {
    const Value& rating = (*entry.row)["rating"];
    if (!rating.integer()) fail(ErrorCode::bad_input, "it has no \"rating\" for --verdicts");
    return {.outcome = Outcome::answered, .verdict = rating.integer() == 1};
  }
  if (has_reply && (entry.choice == nullptr || options_.parser != ScoreOptions::Parser::own)) {
    replies_.emplace_back(entry.item, entry.reply->text);
    return {};
  }
  const Value& cell = *entry.choice;
  const bool is_number = cell.kind == Value::Kind::number || (numbers != nullptr && is_numeral(cell));
  if (options.empty() || !is_number) {
    replies_.emplace_back(entry.item, cell.text);
    return {};
  }
  const ChoiceColumn alone(Naming::number, options_.choice_base);
  const std::optional<int> choice = (numbers != nullptr ? *numbers : alone).choice(readings_of(cell, options));
  return {.outcome = choice ? Outcome::answered : Outcome::unparsed, .choice = choice};
}

void Reader::parse_replies() {
  constexpr std::size_t share = 512;
  const std::size_t shares = (replies_.size() + share - 1) / share;
  ThreadPool pool(shares < 2 ? 1 : options_.threads > 0 ? options_.threads : usable_cpus());
  pool.for_each(shares, [&](std::size_t part) {
    for (std::size_t i = part * share; i < std::min((part + 1) * share, replies_.size()); ++i) {
      const auto [item, reply] = replies_[i];
      const std::optional<TimeSpan> span = result.predictions[item].span;
      result.predictions[item] = prediction_in(reply, dataset_.items[item].options, rule_);
      result.predictions[item].span = span;
    }
  });
}

void Reader::read_choices(const Observer& observer) {
  const RowFile file(options_.predictions, prediction_columns);
  if (!file.rows().empty() && !file.rows()[0].aspect.empty() && file.rows()[0].has("gt-answer")) {
    adopt_questions(file.path(), dataset_, observer);
  }
  std::vector<PredictionRow> entries;
  entries.reserve(file.rows().size());
  ChoiceColumn column(Naming::any, options_.choice_base);
  int numbers = 0, texts = 0, other_truths = 0;
  read_rows(file, [&](const Row& row, std::size_t place) {
    PredictionRow& entry = entries.emplace_back(entry_of(row));
    entry.item = place;
    const Item& item = dataset_.items[place];
    if (entry.choice == nullptr || entry.choice->is_null() || item.options.empty()) return;
    const bool is_number = is_numeral(*entry.choice);
    ++(is_number ? numbers : texts);
    if (is_number) column.add(readings_of(*entry.choice, item.options));
    if (entry.truth == nullptr || entry.truth->kind != Value::Kind::number || !item.references.empty()) return;
    const std::int64_t truth =
        entry.truth->integer().value_or(-1) - (options_.choice_base == DatasetOptions::Base::one ? 1 : 0);
    if (item.answer && truth >= 0 && truth != item.answer) ++other_truths;
  });
  if (numbers > texts) column.check_base(file.path(), "choice-base");
  for (const PredictionRow& entry : entries) {
    try {
      Prediction& prediction = result.predictions[entry.item];
      prediction = prediction_of(entry, file.records(), numbers > texts ? &column : nullptr);
      if (const Value& span = (*entry.row)["span"]; !span.is_null()) prediction.span = first_span(file.records(), span);
    } catch (const Error& error) {
      result.bad_rows.push_back(file.bad_row(*entry.row, error.what()));
    }
  }
  parse_replies();
  if (other_truths > 0) {
    observer.warn(
        formatted("{} gives {} another true answer than the dataset, whose answers are used. Were "
                  "its options in another order?",
                  file.path().string(), counted(other_truths, "question")));
  }
}

void Reader::read_spans() {
  const RowFile file(options_.spans, prediction_columns);
  for (Prediction& prediction : result.predictions) prediction.span.reset();
  read_rows(file, [&](const Row& row, std::size_t place) {
    const Value* cell = member_of(row, {"span", "spans", "pred", "prediction"});
    const bool is_blank = cell == nullptr && row.has("start") && row["start"].is_null() && row["end"].is_null();
    if (!is_blank) result.predictions[place].span = first_span(file.records(), cell != nullptr ? *cell : *row.value);
  });
}

}  // namespace

PredictionFiles read_predictions(Dataset& dataset, const ScoreOptions& options, answer::ParseRule rule,
                                 const Observer& observer) {
  Reader reader(dataset, options, rule);
  if (!options.predictions.empty()) reader.read_choices(observer);
  if (!options.spans.empty()) reader.read_spans();
  return std::move(reader.result);
}

}  // namespace vidask::eval
