#pragma once

#include <cerrno>
#include <filesystem>
#include <string_view>

#include "vidask/error.h"

namespace vidask {

// Nothing more can be kept, as on a full disk or in a damaged store, so no other input of a batch is worth trying.
class DiskError : public Error {
 public:
  using Error::Error;
};

inline bool means_full_disk(int error_number) { return error_number == ENOSPC || error_number == EDQUOT; }

// Throws "cannot ACTION PATH: REASON", as a DiskError if the disk is full or read-only.
[[noreturn]] void fail_on_file(std::string_view action, const std::filesystem::path& path, int error_number = errno);

}  // namespace vidask
