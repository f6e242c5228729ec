#include "cli/conversation.h"

#include <unistd.h>

#include <utility>

#include "base/line_reader.h"
#include "base/word_stream.h"
#include "cli/views.h"

namespace vidask::cli {
namespace {

constexpr std::size_t turns_remembered = 6;

// A line feed in JSON is never inside a string.
std::string on_one_line(const std::string& json) {
  std::string line;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '\n') i = json.find_first_not_of(" \n", i);
    if (i == std::string::npos) break;
    line += json[i];
  }
  return line + '\n';
}

class Conversation {
 public:
  Conversation(Session& session, const std::filesystem::path& video, const AskOptions& options,
               const ClipOptions& clips)
      : session_(session), video_(video), options_(options), clips_(clips) {}

  ExitStatus run() {
    if (is_typed_) {
      session_.engine.prepare_to_ask(video_, options_, session_.observer);
      session_.console.prompt("Type a question. Ctrl-C stops an answer, and Ctrl-D leaves.\n");
    }
    while (take_turn()) continue;
    if (is_typed_) {
      session_.console.prompt("\n");
    } else if (asked_ == 0) {
      throw Error(ErrorCode::usage, "QUESTION is required, either after the video or on standard input");
    }
    return lacks_clips_ && session_.status() == ExitStatus::done ? ExitStatus::in_part : session_.status();
  }

 private:
  // False when the input has ended.
  bool take_turn() try {
    if (is_typed_) session_.console.prompt("> ");
    const std::optional<std::string> line = input_.next(session_.observer);
    if (line && !line->empty()) {
      if (asked_++ == 0 && !is_typed_) session_.engine.prepare_to_ask(video_, options_, session_.observer);
      answer(*line);
    }
    return line.has_value();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cancelled || !is_typed_ || !session_.console.go_on_after_ctrl_c()) throw;
    session_.console.prompt("\n");
    return true;
  }

  void answer(const std::string& question) {
    const bool is_json = session_.format == "json";
    WordStream stream([&](std::string_view words) { session_.console.print(words); });
    const Engine::TextSink on_text = [&](std::string_view piece) { stream.write(piece); };
    try {
      AskResult result = session_.engine.ask(video_, {.text = question, .earlier = earlier_}, options_,
                                             session_.observer, is_json ? nullptr : on_text);
      // The answer is shown whole before the clips' progress is.
      if (!is_json) stream.finish(answer_text(result.answer));
      lacks_clips_ |= !session_.engine.save_clips(result.answer.evidence, clips_, session_.observer);
      session_.console.print(is_json ? on_one_line(to_json(result)) : grounds_text(result) + '\n');
      session_.count(result.problems);
      session_.count(result);
      earlier_.push_back({question, result.answer.text});
      if (earlier_.size() > turns_remembered) earlier_.erase(earlier_.begin());
    } catch (const Error& error) {
      if (error.code() == ErrorCode::cancelled) throw;
      stream.finish(is_json ? on_one_line(to_json(error)) : "");
      session_.count(Outcome{video_, Status::failed, error.what()});
    }
  }

  Session& session_;
  const std::filesystem::path& video_;
  const AskOptions& options_;
  const ClipOptions& clips_;
  const bool is_typed_ = ::isatty(STDIN_FILENO) != 0;
  LineReader input_{max_question_bytes};
  std::vector<Question::Turn> earlier_;
  int asked_ = 0;
  bool lacks_clips_ = false;
};

}  // namespace

ExitStatus converse(Session& session, const std::filesystem::path& video, const AskOptions& options,
                    const ClipOptions& clips) {
  return Conversation(session, video, options, clips).run();
}

}  // namespace vidask::cli
