#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vidask {

namespace fs = std::filesystem;

// Throws ErrorCode::limit, without reading, for a file larger than `max_bytes`.
std::string read_file(const fs::path& path, std::size_t max_bytes = std::size_t{256} << 20);

// Readers see the old file or the whole new one, whenever this process dies. Makes the folder if needed.
void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write);
void replace_file(const fs::path& path, std::string_view content);

// At any depth. Empty for a folder that does not exist.
std::vector<fs::path> files_under(const fs::path& folder);
// 0 for a file that does not exist.
std::uint64_t size_or_zero(const fs::path& path);

// Drops a file that is safely on disk from the system's cache.
void evict_from_cache(const fs::path& path);

// The variable's value, or an empty string.
std::string environment_variable(const char* name);

fs::path home_folder();
// For what can be computed again: $VIDASK_CACHE, or vidask in $XDG_CACHE_HOME or ~/.cache.
fs::path cache_folder();
// For the store: vidask in $XDG_DATA_HOME or ~/.local/share.
fs::path data_folder();

// A whole file, mapped read-only.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::span<const std::byte> bytes() const { return bytes_; }
  // For a file that is read through again and again. Affects only what is not yet in the system's cache.
  void prefer_huge_pages() const;
  // Gives back the memory behind a part of bytes(), which stays readable.
  static void release(std::span<const std::byte> part);

 private:
  std::span<const std::byte> bytes_;
};

// An exclusive flock(2), held until destruction or the death of the process. Makes the file and its folder.
class FileLock {
 public:
  // Calls `while_waiting`, which may throw to give up, about ten times a second while another holder has the lock.
  explicit FileLock(const fs::path& path, const std::function<void()>& while_waiting = {});
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_;
};

}  // namespace vidask
