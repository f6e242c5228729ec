#include "curate/video_names.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "formats/folding.h"

namespace vidask {
namespace curate {

VideoNames::VideoNames(const Project& project) {
  for (const ProjectVideo& video : project.videos()) {
    ids_[std::to_string(video.id)].insert(video.id);
    const std::string path = folded(video.path.string());
    const std::string bare = fs::path(path).replace_extension();
    ids_[path].insert(video.id);
    for (std::size_t slash = 0; slash != std::string::npos; slash = bare.find('/', slash + 1)) {
      ids_[path.substr(slash + 1)].insert(video.id);
      ids_[bare.substr(slash + 1)].insert(video.id);
    }
  }
}

RecordId VideoNames::find(const std::string& name) const {
  std::string spelt = folded(name);
  std::ranges::replace(spelt, '\\', '/');
  auto found = ids_.find(spelt);
  if (std::error_code absent; found == ids_.end()) found = ids_.find(folded(fs::canonical(name, absent).string()));
  if (found == ids_.end()) fail(ErrorCode::not_found, "the project has no video \"{}\"", name);
  if (found->second.size() > 1) {
    fail(ErrorCode::usage, "\"{}\" could be video {} or video {}; give more of its path", name, *found->second.begin(),
         *found->second.rbegin());
  }
  return *found->second.begin();
}

}  // namespace curate

std::vector<ProjectVideo> Project::find_videos(const std::vector<std::string>& names) const {
  const curate::VideoNames known(*this);
  std::vector<ProjectVideo> found(names.size());
  std::ranges::transform(names, found.begin(), [&](const std::string& name) { return video(known.find(name)); });
  return found;
}

}  // namespace vidask
