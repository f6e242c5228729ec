#include "formats/csv.h"

#include <format>
#include <iomanip>
#include <sstream>
#include <utility>

namespace vidask {
namespace {

bool starts_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string csv_row(const std::vector<CsvCell>& cells) {
  std::ostringstream row;
  const char* separator = "";
  for (const CsvCell& cell : cells) {
    row << std::exchange(separator, ",");
    if (const auto* text = std::get_if<std::string_view>(&cell)) {
      row << std::quoted((starts_formula(*text) ? "'" : "") + std::string(*text), '"', '"');
    } else {
      row << std::format("{}", std::get<double>(cell));
    }
  }
  return row.str() + '\n';
}

}  // namespace vidask
