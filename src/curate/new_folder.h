#pragma once

#include <algorithm>

#include "base/error.h"
#include "base/files.h"

namespace vidask::curate {

// In an export's folder, until it is whole.
inline constexpr const char* unfinished_folder = ".unfinished-export";

// Throws ErrorCode::usage if writing in `folder` could replace or mix with anything.
inline void require_new_or_empty(const fs::path& folder) {
  std::error_code error;
  if (!fs::exists(folder, error)) return;
  const auto is_ours = [](const fs::directory_entry& entry) { return entry.path().filename() == unfinished_folder; };
  if (!std::ranges::all_of(fs::directory_iterator(folder, error), is_ours) || error)
    fail(ErrorCode::usage, "{} is not empty, and nothing in it will be replaced; name a new folder", folder.string());
}

}  // namespace vidask::curate
