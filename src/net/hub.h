#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::net {

// The commit that a branch or tag of a model names: the hub's answer or, when the hub cannot be asked, its last one.
// A commit needs no request.
std::string resolve_revision(const std::string& repository, const std::string& revision, const Observer& observer);

struct HubFile {
  std::string repository;
  std::string commit;
  std::string name;
  std::string pinned_checksum;  // If set, a download must have this one, whatever the server says.
};

// The file in the cache, downloaded first if need be. Nullopt when that commit has no such file.
std::optional<fs::path> fetch_from_hub(const HubFile& file, const Observer& observer);

}  // namespace vidask::net
