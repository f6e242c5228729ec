#pragma once

#include <string>

#include "base/files.h"
#include "vidask/curation.h"

namespace vidask::curate {

// Adds videos to a project. A bad one fails alone, and is among the result's problems.
class Collector {
 public:
  Collector(Project& project, const CollectOptions& options, const Observer& observer);

  // `source` is the file itself, or the folder that it was found in.
  void add_file(const fs::path& file, const fs::path& source);
  // Of a video or a playlist.
  void add_url(const std::string& url);
  void add_search(const std::string& words);

  StepResult result;

 private:
  void add(const fs::path& file, const std::string& category, const std::string& url);
  void add_listed(const std::string& subject, const std::string& source, const std::string& category);
  void attempt(const std::string& subject, const std::function<void()>& work);
  fs::path copy_in(const fs::path& file, const std::string& hash) const;

  Project& project_;
  const CollectOptions& options_;
  const Observer& observer_;
};

}  // namespace vidask::curate
