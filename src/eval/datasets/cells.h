#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/records.h"
#include "vidask/types.h"

// What a cell means, however a spreadsheet or a program spelt it. Each throws ErrorCode::bad_input with the cause.
namespace vidask::eval {

// In quotes, and short enough for a message.
std::string excerpt(std::string_view text);

// 4010069381.0 and 4,010,069,381 are 4010069381. Throws for 4.01E+09, whose digits are lost.
std::string id_in(std::string_view text);

// Trimmed, with line feeds for line ends. Empty for null.
std::string text_in(const Value& cell);

// The items of a list, or the parts of a text between the first of the `separators` that it has.
std::vector<std::string> texts_in(const Records& records, const Value& cell, std::string_view separators);

// Also 3.0 and 3,0. Nothing for any other cell.
std::optional<std::int64_t> whole_number_in(const Value& cell);

// Also 1,5 and 1:30.
std::optional<double> seconds_in(const Value& cell);

// [1, 2], [[1, 2], [5, 6]], [{"start": 1, "end": 2}] or 1-2; 5-6.
std::vector<TimeSpan> spans_in(const Records& records, const Value& cell);

// Sub-questions: a list, lines, or sentences that end in a question mark.
std::vector<std::string> hints_in(const Records& records, const Value& cell);

}  // namespace vidask::eval
