#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::net {

bool is_commit(std::string_view text);
bool is_checksum(std::string_view text);
// OWNER/NAME, in the characters that the hub allows.
bool is_repository(std::string_view text);
// Whether `text` names something inside whatever folder it is appended to.
bool is_inner_path(std::string_view text);

// One repository's part of the cache that vidask shares with Hugging Face's own tools. Every argument that becomes
// part of a path is checked here.
class HubCache {
 public:
  explicit HubCache(const std::string& repository);

  std::optional<std::string> commit_of(const std::string& revision) const;
  void set_commit_of(const std::string& revision, const std::string& commit) const;

  fs::path snapshot(const std::string& commit) const;
  std::optional<fs::path> find(const std::string& commit, const std::string& file_name) const;
  bool is_known_absent(const std::string& commit, const std::string& file_name) const;
  void mark_absent(const std::string& commit, const std::string& file_name) const;

  // Adds a file to a snapshot. `write` makes its content, unless the cache has that or another process is making it.
  fs::path add(const std::string& commit, const std::string& file_name, const std::string& checksum,
               const std::function<void(const fs::path&)>& write, const Observer& observer) const;

  // Of downloads that are running or broke off.
  std::uint64_t incomplete_bytes() const;
  // Removes these files of a snapshot, and incomplete downloads. Content that other files use stays. Returns the bytes
  // freed.
  std::uint64_t remove(const std::string& commit, const std::vector<std::string>& file_names) const;

 private:
  fs::path lock_path(const std::string& checksum) const;
  std::vector<fs::path> incomplete_files() const;

  fs::path folder_;
};

}  // namespace vidask::net
