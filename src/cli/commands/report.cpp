#include "cli/commands.h"
#include "cli/report_output.h"

namespace vidask::cli {

void add_report_command(Command& program) {
  Command& command = program.add("report", "Compare runs: tables, tests, plots and a page of failures",
                                 "  vidask report runs/blind runs/frame-sweep --out report.html\n"
                                 "  vidask report runs/* --table leaderboard --format latex");
  const auto& runs = command.paths("RUN", "Folders that 'vidask eval' wrote");
  auto& options = command.options(report_options);
  command.action = [&, output = ReportOutput(command)](Session& session) {
    return output.give(session, [&](bool has_page) {
      options.with_failures = has_page;
      return session.engine.report(runs, options, session.observer);
    });
  };
}

}  // namespace vidask::cli
