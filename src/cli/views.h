#pragma once

#include <string>
#include <vector>

#include "vidask/results.h"

namespace vidask::cli {

// One line, for most answers.
std::string answer_text(const Answer& answer);
// What follows the answer: a blank line, a heading and the evidence. Empty if there is none.
std::string grounds_text(const AskResult& result);

// A line for each, and one more for its clip.
std::string moments_table(const std::vector<Evidence>& moments, bool with_paths, std::string_view indent);

// A blank line and what was looked at; empty if that is the whole video, fully indexed.
std::string covered_text(const Covered& covered);

// Such as "the budget left moments unseen (12, with 3 whole shots): 0:04.0-0:09.5, ...".
std::string unseen_text(const Skipped& unseen);

}  // namespace vidask::cli
