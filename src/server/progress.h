#pragma once

#include <array>

#include "formats/json.h"
#include "vidask/observer.h"

namespace vidask::server {

// The shape Progress.
inline Json json_of(const Progress& progress) {
  const char* unit = std::array{"bytes", "seconds", "items"}.at(static_cast<std::size_t>(progress.unit));
  return {{"task", progress.task}, {"done", progress.done}, {"total", progress.total}, {"unit", unit}};
}

}  // namespace vidask::server
