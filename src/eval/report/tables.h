#pragma once

#include <string>
#include <string_view>

#include "vidask/report.h"

// For filling tables row by row.
namespace vidask::eval {

using Cell = ReportTable::Cell;
using Section = Report::Section;
using Style = Plot::Series::Style;

Cell count_cell(double count);
Cell number_cell(double value, int decimals = 2);
// Its interval is left to JSON, CSV and the page's tooltip.
Cell rate_cell(const Estimate& rate);
Cell interval_cell(const Estimate& rate);
// A number as a paper prints it.
Cell printed_cell(std::string_view text);

inline Estimate exactly(double value) { return {value, value, value}; }
// Nothing unless all of `text` is a finite number.
std::optional<double> number_in(std::string_view text);

void add_row(ReportTable& table, std::string_view quoted_from = "");
// Into the last row. A column is added when it is first used, and is blank in the rows that do not use it.
void put(ReportTable& table, const std::string& key, std::string_view heading, Cell cell);

// For programs: an interval's ends, a remark and the source of a quoted row each get a column.
void put_flat(ReportTable& flat, const ReportTable& table, const ReportTable::Row& row);

// Drops the other tables and their plots. Throws ErrorCode::usage if there is no such table. An empty name keeps all.
void keep_table(Report& report, const std::string& name);

}  // namespace vidask::eval
