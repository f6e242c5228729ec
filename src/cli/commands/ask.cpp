#include "cli/commands.h"
#include "cli/conversation.h"
#include "cli/views.h"

namespace vidask::cli {
namespace {

std::string to_text(const AskResult& result) { return answer_text(result.answer) + grounds_text(result); }

}  // namespace

void add_ask_command(Command& program) {
  Command& command = program.add("ask", "Answer a question about a video or a folder, with the moments it rests on",
                                 "  vidask ask film.mp4 \"What is shown just before the title?\"\n"
                                 "  vidask ask ad.mp4 \"What is being sold?\" --option Shoes --option Coffee --json\n"
                                 "  vidask ask footage/ \"What colour is the boat?\" --clips found/\n"
                                 "  vidask ask film.mp4");
  const auto& video = command.path("VIDEO", "A video file, a folder or a URL; with --captions, an id");
  const auto& question = command.optional_text("QUESTION", "The question, in quotes; with none, a conversation opens");
  const auto& choices = command.repeated("--option", "A possible answer; give two or more for multiple choice");
  const auto& clips = command.options(clip_options);
  auto& options = command.options(ask_options);
  command.add_options(ask_source_options(options));
  command.add_options(dry_run_options(options.timeline));
  command.action = [&](Session& session) {
    if (!question && !choices.empty()) throw Error(ErrorCode::usage, "QUESTION is required with --option");
    if (!question && options.timeline.services.dry_run)
      throw Error(ErrorCode::usage, "QUESTION is required with --dry-run");
    session.engine.save_clips({}, clips);
    if (!question) return converse(session, video, options, clips);

    AskResult result = session.engine.ask(video, {*question, choices}, options, session.observer);
    const bool has_all_clips = session.engine.save_clips(result.answer.evidence, clips, session.observer);
    session.count(result.problems);
    const ExitStatus status = session.report(result, to_text);
    return has_all_clips ? status : ExitStatus::in_part;
  };
}

}  // namespace vidask::cli
