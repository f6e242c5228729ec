#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "vidask/table.h"

namespace vidask::library {

inline constexpr std::size_t max_table_questions = 1000;

std::vector<TableQuestion> read_questions(const fs::path& file);
std::vector<TableQuestion> ad_questions();

// Throws ErrorCode::usage for a question that cannot be asked, or whose columns would have another's name.
void check_questions(const std::vector<TableQuestion>& questions);

// The table's columns, as its CSV names them.
std::vector<std::string> column_names(const std::vector<TableQuestion>& questions);
std::string_view name_of(TableQuestion::Type type);

// How a question's text refers to the answer to this one.
inline std::string reference_to(const TableQuestion& question) { return '{' + question.name + '}'; }

}  // namespace vidask::library
