#include "cli/report_output.h"

#include <algorithm>
#include <sstream>

#include "cli/text.h"

namespace vidask::cli {
namespace {

// Numbers stand to the right. They line up even where only some have an aside.
std::vector<Row> rows_of(const ReportTable& source) {
  std::vector<Row> rows(source.rows.size() + 1);
  for (std::size_t column = 0; column < source.columns.size(); ++column) {
    const bool is_number = source.columns[column].is_number;
    std::size_t aside_width = 0;
    for (const ReportTable::Row& row : source.rows) {
      const ReportTable::Cell& cell = row.cells[column];
      aside_width = std::max(aside_width, cell.whole_text().size() - cell.text.size());
    }
    rows[0].push_back(printable(source.columns[column].heading));
    for (std::size_t i = 0; i < source.rows.size(); ++i) {
      const ReportTable::Cell& cell = source.rows[i].cells[column];
      std::string& text = rows[i + 1].emplace_back(cell.whole_text());
      text.resize(cell.text.size() + aside_width, ' ');
    }
    if (!is_number) continue;
    int width = 0;
    for (const Row& row : rows) width = std::max(width, width_of(row.back()));
    for (Row& row : rows) row.back().insert(0, width - width_of(row.back()), ' ');
  }
  return rows;
}

std::string lines_of(const ReportTable& source) {
  if (source.rows.empty()) return "";
  std::istringstream lines(table(rows_of(source), "  "));
  std::string text;
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::string heading = number == 0 ? "" : source.heading_above(number - 1);
    if (!heading.empty()) text.append("  -- ").append(heading).append(" --\n");
    text += line + '\n';
  }
  return text;
}

std::string to_text(const Report& report) {
  std::string text;
  for (const Report::Section& section : report.sections) {
    if (!section.title.empty()) text += "== " + printable(section.title) + " ==\n\n";
    for (const ReportTable& each : section.tables) {
      text += printable(each.title) + '\n' + lines_of(each);
      for (const std::string& note : each.notes) text += "  * " + printable(note) + '\n';
      text += '\n';
    }
  }
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace

ReportOutput::ReportOutput(Command& command)
    : files_(command.repeated("--out", "Also save it as this .html, .md, .csv, .tex or .json file; may be repeated")) {
  command.formats = {"text", "json", "markdown", "csv", "latex", "html"};
}

ExitStatus ReportOutput::give(Session& session, const std::function<Report(bool)>& make) const {
  const std::vector<ReportFile> files(files_.begin(), files_.end());
  const Report report = make(session.format == "html" || std::ranges::any_of(files, &ReportFile::is_page));
  for (const ReportFile& file : files) file.save(report);
  session.report(report, to_text);
  session.count(report.videos);
  return session.status();
}

}  // namespace vidask::cli
