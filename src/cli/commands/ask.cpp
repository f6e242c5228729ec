#include <format>

#include "cli/commands.h"
#include "cli/session.h"
#include "cli/text.h"
#include "cli/views.h"

namespace vidask::cli {
namespace {

std::string to_text(const AskResult& result) {
  const Answer& answer = result.answer;
  std::string text = answer.text + (answer.cut_short ? "..." : "") + '\n';
  if (answer.choice) {
    const std::vector<double>& shares = answer.option_probabilities;
    const std::string share = shares.empty() ? "" : std::format(" ({:.0f}%)", 100 * shares.at(*answer.choice));
    text = std::format("{:c}. {}{}\n", 'A' + *answer.choice, answer.text, share);
  }
  if (answer.reading == Answer::Reading::unparsed) text = "The reply names none of the options: " + text;
  if (answer.reading == Answer::Reading::refused) text = "The model declined to answer: " + text;
  if (answer.span) text += "\nSpan: " + span_text(answer.span->start, answer.span->end) + '\n';
  return text + evidence_text(answer.evidence);
}

}  // namespace

void add_ask_command(Command& program) {
  Command& command = program.add("ask", "Answer a question about a video, with the moments it rests on",
                                 "  vidask ask film.mp4 \"What is shown just before the title?\"\n"
                                 "  vidask ask ad.mp4 \"What is being sold?\" --option Shoes --option Coffee --json");
  const auto& video = command.video();
  const auto& question = command.text("QUESTION", "The question, in quotes");
  const auto& choices = command.repeated("--option", "A possible answer; give two or more for multiple choice");
  const auto& options = command.options(ask_options);
  command.action = [&](Session& session) {
    return session.report(session.engine.ask(video, {question, choices}, options, session.observer), to_text);
  };
}

}  // namespace vidask::cli
