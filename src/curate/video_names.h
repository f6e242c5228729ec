#pragma once

#include <map>
#include <set>
#include <string>

#include "vidask/project.h"

namespace vidask::curate {

// Finds a project's videos by what people call them: an id, a path, or the end of one, with or without the extension.
class VideoNames {
 public:
  explicit VideoNames(const Project& project);

  // Throws ErrorCode::not_found, or ErrorCode::usage if it could mean several.
  RecordId find(const std::string& name) const;

 private:
  std::map<std::string, std::set<RecordId>> ids_;
};

}  // namespace vidask::curate
