#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vidask::cli {

// Valid UTF-8 on one line that cannot steer a terminal. A control character is spelt out as JSON spells it, "\u001b".
std::string printable(std::string_view text);
// The same for each line of `text`.
std::string printable_lines(std::string_view text);

// The columns that printable text takes on a terminal.
int width_of(std::string_view text);
// The start of printable text that fits `columns`.
std::string_view clipped(std::string_view text, int columns);

// "1:05" or "1:02:05", with `decimals` digits of the second's fraction.
std::string clock_time(double seconds, int decimals = 0);
// "0:04.0-0:09.5".
std::string span_text(double start, double end);
// With spaces for line feeds.
std::string flowed(std::string text);
// "12.3 MB".
std::string byte_size(double bytes);

// Lines of aligned columns. The cells are made printable.
using Row = std::vector<std::string>;
std::string table(const std::vector<Row>& rows, std::string_view indent = "");

}  // namespace vidask::cli
