#include "vidask/table.h"

#include "cli/commands.h"
#include "cli/session.h"

namespace vidask::cli {

void add_table_command(Command& program) {
  Command& command = program.add("table", "Ask every video the same questions, and give a row for each",
                                 "  vidask table ads/ --questions ads > ads.csv\n"
                                 "  vidask table footage/ --questions questions.csv --format html > footage.html");
  command.formats = {"csv", "json", "html"};
  const auto& paths = command.paths();
  const auto& file =
      command.path("--questions", "A CSV or JSON Lines file of typed questions, or \"ads\" for the built-in ones");
  auto& options = command.options(table_options);
  command.add_options(dry_run_options(options.timeline));
  command.action = [&](Session& session) {
    options.thumbnails = session.format == "html";
    const Table table = session.engine.table(paths, read_table_questions(file), options, session.observer);
    session.report(table, to_csv);
    session.count(table.rows);
    return session.status();
  };
}

}  // namespace vidask::cli
