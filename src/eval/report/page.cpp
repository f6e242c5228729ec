#include "formats/page.h"

#include <algorithm>
#include <format>

#include "eval/report/plot.h"

namespace vidask {
namespace {

constexpr std::string_view style =
#include "report.css.inc"
    ;
constexpr std::string_view script =
#include "failures.js.inc"
    ;

std::string cell_html(const ReportTable::Cell& cell, bool is_number) {
  if (!is_number) return "<td>" + html_text(cell.text) + "</td>";
  std::string tip;
  std::string interval;
  if (!cell.interval.empty()) {
    interval = " <small>" + html_text(cell.interval) + "</small>";
  } else if (cell.estimate) {
    tip = std::format(R"( title="95% interval: {:.1f} to {:.1f}")", cell.estimate->low, cell.estimate->high);
  }
  return std::format(R"(<td class="number"{}>{}{}</td>)", tip, html_text(cell.text), interval);
}

// The figure on a line from 0 to 100.
std::string bar_html(const ReportTable::Cell& cell) {
  if (!cell.value) return "<td></td>";
  const Estimate rate = cell.estimate.value_or(Estimate{*cell.value, *cell.value, *cell.value});
  return std::format(R"(<td><div class="bar" style="--low:{:.1f}%;--value:{:.1f}%;--high:{:.1f}%"></div></td>)",
                     rate.low, rate.value, rate.high);
}

std::string table_html(const ReportTable& table) {
  if (table.rows.empty()) return "";
  const auto& first = table.rows.front().cells;
  const auto headline =
      std::ranges::find_if(first, [](const ReportTable::Cell& cell) { return !cell.interval.empty(); });
  const std::size_t barred = table.name == "leaderboard" ? headline - first.begin() : first.size();

  std::string html = R"(<div class="scroll" tabindex="0"><table><thead><tr>)";
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const ReportTable::Column& column = table.columns[i];
    html += std::format("<th{}>{}</th>", column.is_number ? R"( class="number")" : "", html_text(column.heading));
    if (i == barred) html += R"(<th><div class="ends"><span>0</span><span>100</span></div></th>)";
  }
  html += "</tr></thead><tbody>\n";
  for (const ReportTable::Row& row : table.rows) {
    html += row.is_quoted ? R"(<tr class="quoted">)" : "<tr>";
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      html += cell_html(row.cells[i], table.columns[i].is_number);
      if (i == barred) html += bar_html(row.cells[i]);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

// In JSON a "<" can only be part of a string, where its escape means the same and cannot end the element.
std::string data_html(std::string_view json) {
  std::string html = R"(<script type="application/json">)";
  for (const char& character : json) html += character == '<' ? "\\u003c" : std::string_view(&character, 1);
  return html + "</script>";
}

std::string section_html(const Report::Section& section, std::size_t number) {
  std::string links;
  std::string body;
  const auto add_heading = [&](std::string_view name, std::string_view title) {
    links += std::format(R"(<a href="#{}-{}">{}</a>)", name, number, html_text(title));
    body += std::format(R"(<h3 id="{}-{}">{}</h3>)", name, number, html_text(title));
  };
  for (const ReportTable& table : section.tables) {
    add_heading(table.name, table.title);
    std::string figures;
    for (const Plot& plot : section.plots) {
      if (plot.table == table.name) figures += eval::figure_of(plot);
    }
    body += table_html(table);
    for (const std::string& note : table.notes) body += R"(<p class="note">)" + html_text(note) + "</p>\n";
    if (!figures.empty()) body += R"(<div class="figures">)" + figures + "</div>\n";
  }
  if (!section.failures.empty()) {
    add_heading("failures", "Failures");
    body += R"(<div class="failures"><noscript>Browsing the failures needs JavaScript.</noscript>)" +
            data_html(section.failures) + "</div>\n";
  }
  const std::string heading = section.title.empty() ? "" : "<h2>" + html_text(section.title) + "</h2>";
  return std::format("<section>{}<nav>{}</nav>\n{}</section>\n", heading, links, body);
}

}  // namespace

std::string to_html(const Report& report) {
  std::string body = "<h1>" + html_text(report.title) + "</h1>\n";
  bool has_failures = false;
  for (std::size_t i = 0; i < report.sections.size(); ++i) {
    body += section_html(report.sections[i], i + 1);
    has_failures |= !report.sections[i].failures.empty();
  }
  return html_page(report.title, body, style, has_failures ? script : "");
}

}  // namespace vidask
