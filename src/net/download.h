#pragma once

#include "base/files.h"
#include "net/http.h"

namespace vidask::net {

struct Download {
  std::string label;  // Names the file in progress and errors.
  std::uint64_t size = 0;
  std::string checksum;  // In hex: SHA-256, or the SHA-1 that git gives a file.
};

// Where the bytes collect until they are complete and checked. It outlives a failure, so that a later call resumes.
inline constexpr std::string_view incomplete_suffix = ".incomplete";

// `target` appears only when it has the expected checksum. The caller keeps other processes away from it.
void download(HttpRequest request, const Download& expected, const fs::path& target, const Observer& observer);

}  // namespace vidask::net
