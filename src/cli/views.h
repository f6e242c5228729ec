#pragma once

#include <string>
#include <vector>

#include "vidask/results.h"

namespace vidask::cli {

// A blank line, a heading and a table; empty if there is no evidence.
std::string evidence_text(const std::vector<Evidence>& moments);

// Such as "the budget left moments unseen (12, with 3 whole shots): 0:04.0-0:09.5, ...".
std::string unseen_text(const Skipped& unseen);

}  // namespace vidask::cli
