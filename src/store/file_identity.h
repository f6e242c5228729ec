#pragma once

#include <string>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::store {

// The path that a file is stored under: absolute, and through no link.
std::string full_name(const fs::path& file);

// The file's size, inode and times of change. While it stays the same, so does the content.
std::string stamp_of(const fs::path& file);

// A hash of the whole content, read in constant memory.
std::string content_hash(const fs::path& file, const Observer& observer = {});

}  // namespace vidask::store
