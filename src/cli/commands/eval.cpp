#include <algorithm>
#include <format>

#include "cli/commands.h"
#include "cli/scores_view.h"
#include "cli/session.h"
#include "cli/spending.h"
#include "vidask/evaluation.h"

namespace vidask::cli {
namespace {

std::string to_text(const EvalResult& result) {
  std::string text;
  for (const RunResult& run : result.runs) {
    if (!text.empty()) text += '\n';
    if (!run.folder.empty()) text += run.folder.string() + ": ";
    text += std::format("{} questions", run.questions);
    if (run.kept > 0) text += std::format(", {} answered earlier", run.kept);
    text +=
        result.is_dry_run ? "; this is a dry run\n" : std::format(", {:.1f} s\n", run.seconds) + text_of(run.scores);
    for (const ModelUsage& model : run.usage) text += usage_text(model) + '\n';
  }
  return text;
}

ExitStatus status_of(const EvalResult& result) {
  if (std::ranges::all_of(result.runs, [](const RunResult& run) { return run.unanswered == run.questions; })) {
    return ExitStatus::failed;
  }
  const bool is_whole = std::ranges::all_of(result.runs, [](const RunResult& run) { return run.unanswered == 0; });
  return is_whole && result.bad_rows.empty() ? ExitStatus::done : ExitStatus::in_part;
}

void add_eval(Command& program) {
  Command& command = program.add(
      "eval", "Run a benchmark; several values for an option make a sweep",
      "  vidask eval questions.jsonl --videos videos --strategy frames --frames 8,16,32 --out runs/frames\n"
      "  vidask eval subset_anno.json --captions lavila_subset.json --strategy summary --llm openai:gpt-4o --out run");
  const auto& questions = command.text("QUESTIONS", "A benchmark's file or folder, or hf:OWNER/NAME");
  const auto& options = command.options(eval_options);
  command.action = [&](Session& session) {
    const EvalResult result = session.engine.evaluate(questions, options, session.observer);
    session.console.print(session.formatted(result, to_text));
    return status_of(result);
  };
}

void add_export(Command& program) {
  Command& command = program.add("export", "Print a run's answers as a submission, or in LLoVi's layout",
                                 "  vidask export run --as egoschema-csv > submission.csv");
  const auto& run = command.path("RUN", "A folder that eval wrote");
  const auto& options = command.options(run_export_options);
  command.action = [&](Session& session) {
    if (session.format == "json" && options.layout == RunExportOptions::Layout::egoschema_csv) {
      throw Error(ErrorCode::usage, "--json and --as egoschema-csv ask for different outputs");
    }
    session.console.print(export_run(run, options, session.observer));
    return ExitStatus::done;
  };
}

}  // namespace

void add_eval_commands(Command& program) {
  add_eval(program);
  add_export(program);
}

}  // namespace vidask::cli
