#include "cli/commands.h"

#include "cli/views.h"
#include "vidask/engine.h"
#include "vidask/export.h"

namespace vidask::cli {
namespace {

// Prints a result in the form that was asked for, says what it lacks, and gives the exit status.
class Reporter {
 public:
  Reporter(const std::string& format, Console& console) : format_(format), console_(console) {}

  template <class Result>
  ExitStatus report(const Result& result) {
    console_.print(formatted(result));
    count(result);
    if (failed_ > 0 && failed_ == files_) return ExitStatus::failed;
    return failed_ + partial_ > 0 ? ExitStatus::in_part : ExitStatus::done;
  }

 private:
  template <class Result>
  std::string formatted(const Result& result) const {
    if constexpr (requires { to_csv(result); }) {
      if (format_ == "csv") return to_csv(result);
    }
    if constexpr (requires { to_srt(result); }) {
      if (format_ == "srt") return to_srt(result);
      if (format_ == "vtt") return to_vtt(result);
    }
    return format_ == "json" ? to_json(result) : to_text(result);
  }

  void count(const Outcome& outcome) {
    ++files_;
    if (outcome.status == Status::failed) {
      ++failed_;
      console_.say(outcome.problem);
    } else if (outcome.status == Status::partial) {
      ++partial_;
      console_.say(outcome.path.string() + " was read only in part: " + outcome.problem);
    }
  }

  template <class Result>
  void count(const Result& result) {
    if constexpr (requires { result.outcome; }) count(result.outcome);
    if constexpr (requires { result.unseen; }) {
      if (result.unseen.moments > 0) console_.say(result.outcome.path.string() + ": " + to_text(result.unseen));
    }
    if constexpr (requires { result.begin(); }) {
      for (const auto& item : result) count(item);
    }
  }

  const std::string& format_;
  Console& console_;
  int files_ = 0;
  int failed_ = 0;
  int partial_ = 0;
};

}  // namespace

ExitStatus run_command(const Invocation& call, Console& console) {
  Engine engine(call.engine);
  Reporter reporter(call.format, console);
  const Observer observer = console.observer();
  const Settings& settings = call.ask.timeline;
  switch (call.command) {
    case Command::print_text:
      console.print(call.text);
      return ExitStatus::done;
    case Command::ask:
      return reporter.report(engine.ask(call.video, call.question, call.ask, observer));
    case Command::index:
      return reporter.report(engine.index(call.paths, settings, observer));
    case Command::captions:
      return reporter.report(engine.captions(call.video, settings, observer));
    case Command::transcribe: {
      const TrackResult speech = engine.transcribe(call.video, settings, observer);
      if (speech.segments.empty()) console.say("no speech was found in " + call.video.string());
      return reporter.report(speech);
    }
    case Command::shots:
      return reporter.report(engine.shots(call.video, observer));
    case Command::frames:
      return reporter.report(engine.frames(call.video, call.frames, observer));
    case Command::complexity:
      return reporter.report(engine.complexity(call.paths, call.complexity, observer));
    case Command::list:
      return reporter.report(engine.list());
    case Command::remove:
      return reporter.report(engine.remove(call.paths, observer));
    case Command::list_models:
      return reporter.report(list_models());
    case Command::fetch_models:
      return reporter.report(fetch_models(call.model_names, observer));
    case Command::remove_model:
      return reporter.report(remove_model(call.model_names.front()));
    case Command::doctor: {
      const Diagnosis diagnosis = engine.doctor();
      reporter.report(diagnosis);
      return diagnosis.problems.empty() ? ExitStatus::done : ExitStatus::failed;
    }
  }
  throw Error(ErrorCode::internal, "unknown command");
}

}  // namespace vidask::cli
