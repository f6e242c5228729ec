#include "vidask/table.h"

#include "api/engine_state.h"
#include "api/inputs.h"
#include "api/option_makers.h"
#include "base/error.h"
#include "library/table/questions.h"
#include "library/table/rows.h"
#include "timeline/chat_roles.h"

namespace vidask {

OptionTable table_options(TableOptions& options) {
  return OptionTable{api::integer("frames", "The most frames to show for each question", options.frames, {1, 4096})} +
         api::answering_model_options(options.timeline);
}

std::vector<TableQuestion> read_table_questions(const std::filesystem::path& file) {
  if (file.empty()) fail(ErrorCode::usage, "--questions is required: a CSV or JSON Lines file, or \"ads\"");
  std::error_code ignored;
  return file == "ads" && !fs::is_regular_file(file, ignored) ? library::ad_questions() : library::read_questions(file);
}

std::vector<TableQuestion> advert_questions() { return library::ad_questions(); }

void check_table_questions(const std::vector<TableQuestion>& questions) { library::check_questions(questions); }

Table Engine::table(const std::vector<Path>& paths, const std::vector<TableQuestion>& questions,
                    const TableOptions& options, const Observer& observer) {
  api::check_ranges(options, table_options);
  library::check_questions(questions);
  const timeline::Context context = state_->context(options.timeline, observer);
  const std::vector<api::Input> inputs = api::find_videos_and_tell_the_rest(paths, observer);
  check_name<models::TextEncoder>(context, options.timeline.models.text_encoder);
  start_counting(context);
  std::vector<library::FilledRow> filled = library::fill_rows(context, api::usable(inputs), questions, options);

  Table table{questions, {}, context.models.usage(), context.settings.services.dry_run};
  auto next = filled.begin();
  for (const api::Input& input : inputs) {
    TableRow& row = table.rows.emplace_back(failure(input.path, input.problem));
    if (!input.problem.empty()) continue;
    library::FilledRow& found = *next++;
    if (!table.is_dry_run) row = std::move(found.row);
    row.outcome = found.error ? failure(input.path, found.error->what()) : outcome_of(input.path, found.flaws);
    row.unseen = skipped_of(found.unseen);
  }
  return table;
}

}  // namespace vidask
