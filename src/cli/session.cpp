#include "cli/session.h"

#include <utility>

#include "cli/views.h"

namespace vidask::cli {

Session::Session(const EngineOptions& options, std::string its_format, Console& its_console)
    : engine_options(options),
      engine(options),
      console(its_console),
      observer(console.observer()),
      format(std::move(its_format)),
      threads(options.threads) {}

void Session::count(const Outcome& outcome) {
  ++files_;
  if (outcome.status == Status::failed) {
    ++failed_;
    console.say(outcome.problem);
  } else if (outcome.status == Status::partial) {
    ++partial_;
    console.say(outcome.path.string() + " was read only in part: " + outcome.problem);
  }
}

void Session::tell(const Outcome& outcome, const Skipped& unseen) {
  if (unseen.moments > 0) console.say(outcome.path.string() + ": " + unseen_text(unseen));
}

void Session::tell(const Usage& usage) {
  for (const ModelUsage& entry : usage) {
    if (is_remote_model(entry.model)) console.say(usage_text(entry));
  }
}

void Session::announce(const std::string& link) {
  console.print(format == "json" ? R"({"link": ")" + link + "\"}\n" : "Open " + link + "\nCtrl-C stops the server.\n");
}

ExitStatus Session::status() const {
  if (failed_ > 0 && failed_ == files_) return ExitStatus::failed;
  return failed_ + partial_ > 0 ? ExitStatus::in_part : ExitStatus::done;
}

}  // namespace vidask::cli
