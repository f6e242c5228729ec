#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace vidask::eval {

// As little of each path's end as tells it from the others.
std::vector<std::string> short_names(const std::vector<fs::path>& paths);

}  // namespace vidask::eval
