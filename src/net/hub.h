#pragma once

#include <optional>
#include <string>
#include <vector>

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
  bool is_rechecked = false;    // A copy in the cache is read through, and refused if its checksum no longer holds.
};

// The file in the cache, downloaded first if need be. Nullopt when that commit has no such file.
std::optional<fs::path> fetch_from_hub(const HubFile& file, const Observer& observer);

// What the other functions call the dataset OWNER/NAME.
std::string dataset_repository(const std::string& name);

struct HubListing {
  std::string commit;
  std::vector<std::string> files;
};

// A dataset's files at a branch, tag or commit. When the hub cannot be asked, those that the cache has.
HubListing list_on_hub(const std::string& repository, const std::string& revision, const Observer& observer);

}  // namespace vidask::net
