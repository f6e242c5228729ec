#include <algorithm>

#include "base/formatted.h"
#include "base/listing.h"
#include "cli/commands.h"
#include "cli/scores_view.h"
#include "cli/session.h"
#include "cli/spending.h"
#include "vidask/sharing.h"

namespace vidask::cli {
namespace {

std::string to_text(const EvalResult& result) {
  std::string text;
  for (const RunResult& run : result.runs) {
    if (!text.empty()) text += '\n';
    if (!run.folder.empty()) text += run.folder.string() + ": ";
    text += counted(run.questions, "question");
    if (run.kept > 0) text += formatted(", {} answered earlier", run.kept);
    text += result.is_dry_run ? "; this is a dry run\n" : formatted(", {:.1f} s\n", run.seconds);
    if (!result.is_dry_run && run.questions > 0) text += text_of(run.scores);
    for (const ModelUsage& model : run.usage) text += usage_text(model) + '\n';
  }
  return text;
}

ExitStatus report_runs(const EvalResult& result, Session& session) {
  session.console.print(session.rendered(result, to_text));
  const auto has_failed = [](const RunResult& run) { return run.questions > 0 && run.unanswered == run.questions; };
  if (std::ranges::all_of(result.runs, has_failed)) return ExitStatus::failed;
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
    return report_runs(session.engine.evaluate(questions, options, session.observer), session);
  };
}

void add_merge(Command& program) {
  Command& command =
      program.add("merge", "Join the runs that eval --shard wrote into one", "  vidask merge shards/* --out run");
  const auto& shards = command.paths("RUN", "Each shard's folder");
  const auto& out = command.path("--out", "The merged run's folder");
  command.action = [&](Session& session) { return report_runs(merge_runs(shards, out, session.observer), session); };
}

}  // namespace

void add_eval_commands(Command& program) {
  add_eval(program);
  add_merge(program);
}

}  // namespace vidask::cli
