#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "vidask/scoring.h"

namespace vidask::cli {

std::string text_of(const Scores& scores);

// The first few, and a count of the rest.
void tell_bad_rows(const std::vector<BadRow>& rows, Console& console);

}  // namespace vidask::cli
