#include <algorithm>

#include "base/error.h"
#include "base/formatted.h"
#include "base/text.h"
#include "formats/value_builder.h"

namespace vidask {
namespace {

using Cells = std::span<const std::string_view>;

struct HeaderPlace {
  char separator = ',';
  std::uint32_t row = 0;
  std::ptrdiff_t known = 0;
};

bool is_blank(std::string_view cell) { return cell.find_first_not_of(" \t\r\n") == std::string_view::npos; }

bool is_among(std::string_view name, Cells columns) {
  return std::ranges::any_of(columns, [&](std::string_view column) { return is_same_name(name, column); });
}

// The separator and the row that give the most known names.
HeaderPlace find_header(std::string_view text, Cells columns) {
  constexpr std::size_t bytes_searched = 16'000;
  constexpr std::uint32_t rows_searched = 30;
  const std::string start = std::string(text.substr(0, bytes_searched)) + '\n';
  HeaderPlace best;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::uint32_t row = 0;
    arrow_module().read_csv(start, separator, [&](Cells cells) {
      if (++row > rows_searched) return;
      const auto known = std::ranges::count_if(cells, [&](auto cell) { return is_among(trimmed(cell), columns); });
      if (known > best.known) best = {separator, row, known};
    });
  }
  if (best.known == 0) {
    fail(ErrorCode::unsupported, "it is not JSON or Parquet, nor CSV with a header that names a column such as \"{}\"",
         columns.front());
  }
  return best;
}

std::vector<std::string> names_in(Cells header, Cells columns) {
  std::vector<std::string> names;
  for (const std::string_view cell : header) {
    std::string name = trimmed(cell);
    const auto is_twin = [&](const std::string& earlier) { return is_same_name(earlier, name); };
    if (is_among(name, columns) && std::ranges::any_of(names, is_twin)) {
      fail(ErrorCode::bad_input, "its header has the column \"{}\" twice", name);
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

void add_csv_rows(std::string text, Cells columns, ValueBuilder& builder, std::vector<Records::BadLine>& bad_lines) {
  const HeaderPlace header = find_header(text, columns);
  if (!text.ends_with('\n')) text += '\n';
  // Short rows are filled up with nulls, so a small file with a wide header could stand for any number of cells.
  const std::size_t most_cells = 100'000 + 4 * text.size();
  std::size_t cell_count = 0;
  std::vector<std::string> names;
  std::uint32_t row = 0;
  const bool is_closed = arrow_module().read_csv(text, header.separator, [&](Cells cells) {
    while (!cells.empty() && is_blank(cells.back())) cells = cells.first(cells.size() - 1);
    if (++row == header.row) names = names_in(cells, columns);
    // Files that were joined repeat their header.
    if (row <= header.row || cells.empty() || std::ranges::equal(cells, names)) return;
    const std::size_t width = names.size();
    if (cells.size() > width) {
      bad_lines.push_back({row, formatted("it has {} cells and the header {}; a cell with '{}' in it needs quotes",
                                          cells.size(), width, header.separator)});
      return;
    }
    cell_count += width;
    if (cell_count > most_cells) fail(ErrorCode::limit, "its header has {} columns, far more than its rows", width);
    builder.open({}, Value::Kind::object);
    for (std::size_t i = 0; i < width; ++i) {
      const bool is_null = i >= cells.size() || is_blank(cells[i]);
      builder.add(names[i], is_null ? Value::Kind::null : Value::Kind::text, is_null ? "" : cells[i]);
    }
    builder.close();
    builder.set_line(row);
  });
  if (!is_closed) fail(ErrorCode::bad_input, "row {} opens a quotation mark that is never closed", row + 1);
}

}  // namespace vidask
