#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::library {

// Whether it starts with http:// or https://.
bool is_url(const fs::path& name);

// The URLs of the first videos of a playlist or of a search such as "ytsearch5:cars", or that of a video itself.
std::vector<std::string> videos_at(const std::string& source, int most, const Observer& observer);

// Videos that yt-dlp has fetched, kept in the store's folder.
class Downloads {
 public:
  explicit Downloads(const fs::path& store_folder);

  // Makes no request for a URL that was fetched before. One that was interrupted goes on from where it stopped.
  fs::path fetch(const std::string& url, const Observer& observer) const;
  std::optional<fs::path> find(const std::string& url) const;
  // Deletes `file` if it is one of these.
  void discard(const fs::path& file) const;

 private:
  fs::path folder_;
};

}  // namespace vidask::library
