#pragma once

#include "base/error.h"
#include "base/files.h"

namespace vidask::curate {

// Throws ErrorCode::usage if writing in `folder` could replace or mix with anything.
inline void require_new_or_empty(const fs::path& folder) {
  std::error_code absent;
  if (fs::exists(folder, absent) && !(fs::is_directory(folder, absent) && fs::is_empty(folder, absent)))
    fail(ErrorCode::usage, "{} is not empty, and nothing in it will be replaced; name a new folder", folder.string());
}

}  // namespace vidask::curate
