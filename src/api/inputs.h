#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::api {

struct Input {
  fs::path path;
  std::string problem;  // Set for a folder that cannot be read, or that holds nothing wanted.
};

// Throws ErrorCode::usage for no paths, or for an empty one, such as a script's unset variable leaves.
void check_paths(const std::vector<fs::path>& paths);

// Of a video, or of sound alone.
bool has_media_extension(const fs::path& path);

// Each file once, however many links lead to it, and by its own name if that is found. A folder gives the wanted files
// at any depth, in order of name, apart from hidden ones. Other paths are passed on as they are, and so is a folder
// that `is_whole`.
std::vector<Input> find_inputs(const std::vector<fs::path>& paths, bool (*is_wanted)(const fs::path&),
                               const Observer& observer, bool (*is_whole)(const fs::path&) = nullptr);

// As find_inputs gives videos, with a warning that counts the other files of the folders. Subtitles belong to a video.
std::vector<Input> find_videos_and_tell_the_rest(const std::vector<fs::path>& paths, const Observer& observer);

// The paths of those that have no problem.
std::vector<fs::path> usable(const std::vector<Input>& inputs);

}  // namespace vidask::api
