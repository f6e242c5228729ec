#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/error.h"
#include "base/formatted.h"
#include "base/listing.h"
#include "eval/datasets/dataset.h"
#include "eval/runs/run_folder.h"
#include "formats/csv.h"
#include "formats/json.h"
#include "vidask/evaluation.h"

namespace vidask {
namespace {

using eval::Record;
using Layout = RunExportOptions::Layout;

// As LLoVi writes it.
constexpr int no_choice = -1;

eval::Run only_run(const std::filesystem::path& folder) {
  const std::vector<std::filesystem::path> runs = eval::find_runs(folder);
  if (runs.size() > 1) {
    fail(ErrorCode::usage, "{} holds {} runs; name one, such as {}", folder.string(), runs.size(), runs[0].string());
  }
  return eval::read_run(runs[0]);
}

// Other tools know the options only in the dataset's order.
void unshuffle(Record& record) {
  const std::vector<std::string> shown = record.options;
  for (int i = 0; i < std::ssize(shown); ++i) record.options[dataset_place(record, i)] = shown[i];
  for (std::optional<int>* place : {&record.choice, &record.truth}) {
    if (*place) *place = dataset_place(record, **place);
  }
  record.option_order.clear();
}

void fill_from_backup(eval::Run& run, eval::Run backup, const Observer& observer) {
  std::unordered_map<std::string, const Record*> by_id;
  for (Record& record : backup.records) {
    unshuffle(record);
    by_id[record.id] = &record;
  }
  int taken = 0;
  for (Record& record : run.records) {
    const auto found = by_id.find(record.id);
    if (record.choice || found == by_id.end() || !found->second->choice) continue;
    if (found->second->options != record.options) {
      fail(ErrorCode::usage, "question {} has other options in {}", record.id, backup.folder.string());
    }
    record.choice = found->second->choice;
    ++taken;
  }
  observer.warn(formatted("{} choices are those of {}", taken, backup.folder.string()));
}

Json llovi_entry(const Record& record, const std::string& format) {
  Json entry = {{"uid", record.video},
                {"question", record.question},
                {"truth", record.truth.value_or(no_choice)},
                {"duration", static_cast<int>(record.duration)},
                {"pred", record.choice.value_or(no_choice)},
                {"response", record.reply}};
  for (std::size_t i = 0; i < record.options.size(); ++i) entry[formatted("option{:c}", 'A' + i)] = record.options[i];
  if (!record.summary.empty()) entry["narration"] = record.summary;
  if (eval::is_next_format(format)) {
    entry["quid"] = record.id;
    int number = 0;
    std::from_chars(record.id.data() + (record.id.rfind('_') + 1), record.id.data() + record.id.size(), number);
    entry["qid"] = number;
    if (!record.types.empty()) entry["q_type"] = record.types.front();
  }
  return entry;
}

std::string summaries_of(const eval::Run& run) {
  Json summaries;
  for (const Record& record : run.records) {
    if (!record.summary.empty()) summaries[record.id] = record.summary;
  }
  if (summaries.empty())
    fail(ErrorCode::usage, "{} has no summaries; --strategy summary writes them", run.folder.string());
  return to_json_text(summaries, 4) + '\n';
}

}  // namespace

std::string export_run(const std::filesystem::path& folder, const RunExportOptions& options, const Observer& observer) {
  eval::Run run = only_run(folder);
  if (options.layout == Layout::summaries) return summaries_of(run);
  std::ranges::for_each(run.records, unshuffle);
  if (!options.backup.empty()) fill_from_backup(run, only_run(options.backup), observer);
  if (const auto lacking = std::ranges::count(run.records, std::optional<int>(), &Record::choice); lacking > 0) {
    observer.warn(formatted("{} is written for {} with no choice; --backup takes another run's", no_choice,
                            counted(lacking, "question")));
  }

  if (options.layout == Layout::egoschema_csv) {
    std::string csv = csv_row({"q_uid", "answer"});
    for (const Record& record : run.records)
      csv += csv_row({record.id, static_cast<double>(record.choice.value_or(no_choice))});
    return csv;
  }
  Json json = Json::object();
  for (const Record& record : run.records) {
    json[record.id] = options.layout == Layout::llovi ? llovi_entry(record, run.manifest.format)
                                                      : Json(record.choice.value_or(no_choice));
  }
  return to_json_text(json, 4) + '\n';
}

}  // namespace vidask
