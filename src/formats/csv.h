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

// Rows as a file that a spreadsheet opens rightly. Unless they are plain ASCII they get a byte order mark, without
// which Excel reads them in the system's code page. A byte that is not UTF-8, as in a file's name, is written as \xe9.
std::string csv_file(std::string_view rows);

}  // namespace vidask
