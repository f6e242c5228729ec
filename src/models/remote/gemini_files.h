#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "base/files.h"
#include "models/remote/provider.h"

namespace vidask::models::remote {

// The videos that were uploaded to Gemini. Each goes up once, and is deleted there when this ends. Thread-safe.
class GeminiFiles {
 public:
  struct File {
    std::string uri;
    std::string mime_type;
  };

  GeminiFiles(const Target& target, std::string root, Headers headers)
      : target_(target), root_(std::move(root)), headers_(std::move(headers)) {}
  GeminiFiles(const GeminiFiles&) = delete;
  GeminiFiles& operator=(const GeminiFiles&) = delete;
  ~GeminiFiles();

  // Returns once the service has the video ready.
  File get(const fs::path& path, Link& link);

 private:
  struct Upload {
    std::string source;  // Changes when the file does.
    std::uint64_t bytes = 0;
    std::mutex mutex;  // For the members below.
    std::string target;
    File file;  // Has no URI until it is ready.
  };

  std::shared_ptr<Upload> entry(const fs::path& path, Link& link);
  std::string send(const fs::path& path, const Upload& upload, Link& link) const;
  static bool discard(const Upload& upload, Link& link);

  const Target& target_;
  std::string root_;
  Headers headers_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Upload>> uploads_;  // The one that was used last is last.
};

}  // namespace vidask::models::remote
