#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vidask {

using CsvCell = std::variant<double, std::string_view>;

// One line of RFC 4180, ending in a line feed. Text that a spreadsheet would run as a formula gets a leading
// apostrophe.
std::string csv_row(const std::vector<CsvCell>& cells);

}  // namespace vidask
