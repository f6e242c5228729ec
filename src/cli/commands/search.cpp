#include "vidask/search.h"

#include "cli/commands.h"
#include "cli/session.h"
#include "cli/views.h"

namespace vidask::cli {
namespace {

std::string to_text(const SearchResult& result) { return moments_table(result.results, true, ""); }

}  // namespace

void add_search_command(Command& program) {
  Command& command = program.add("search", "Find moments by what is seen, said or written",
                                 "  vidask search \"a dog on a beach\" footage/\n"
                                 "  vidask search '\"free delivery\" pizza' --clips found/");
  command.formats = {"text", "json", "csv"};
  const auto& query = command.text("QUERY", "Words or a description; a phrase in double quotes must occur");
  const auto& paths = command.paths(
      "PATH", "Files, folders or URLs, which are indexed first (default: all that is stored)", Need::optional);
  const auto& clips = command.options(clip_options);
  const auto& options = command.options(search_options);
  command.action = [&](Session& session) {
    session.engine.save_clips({}, clips);
    SearchResult result = session.engine.search(query, paths, options, session.observer);
    const bool has_all_clips = session.engine.save_clips(result.results, clips, session.observer);
    session.report(result, to_text);
    session.count(result.problems);
    if (result.videos == 0 && !result.problems.empty()) return ExitStatus::failed;
    if (result.results.empty()) {
      session.console.say(result.videos > 0 || !paths.empty() ? "nothing matches"
                                                              : "nothing is indexed yet; name the videos to search");
    }
    return result.problems.empty() && has_all_clips ? ExitStatus::done : ExitStatus::in_part;
  };
}

}  // namespace vidask::cli
