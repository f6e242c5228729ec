#pragma once

#include <string>

#include "vidask/report.h"

namespace vidask::eval {

// A <figure> with the title, an SVG drawing and a legend, which report.css styles.
std::string figure_of(const Plot& plot);

}  // namespace vidask::eval
