#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "eval/datasets/dataset.h"

namespace vidask::eval {

// Finds a dataset's videos and subtitles in a folder, however the download laid them out.
class VideoFinder {
 public:
  // An empty `folder` stands for that of the dataset's files.
  VideoFinder(const Dataset& dataset, fs::path folder);

  // A file, or a folder of frames. Throws ErrorCode::not_found if there is none, or several that could be meant.
  fs::path video_of(const Item& item) const;
  std::optional<fs::path> subtitle_of(const Item& item) const;

 private:
  using Index = std::unordered_map<std::string, std::vector<fs::path>>;

  void index(bool wants_frames);
  std::optional<fs::path> named_file(const std::string& name) const;

  std::string format_;
  fs::path folder_;
  // By name without its extension.
  Index videos_;
  Index subtitles_;
  std::unordered_map<std::string, std::string> paths_of_ids_;  // NExT-QA's map_vid_vidorID.json.
};

// The cues of subtitle_of(item) in the video's time: SRT or VTT under any name, or LongVideoBench's JSON.
std::vector<Segment> read_subtitles_of(const Item& item, const fs::path& file);

}  // namespace vidask::eval
