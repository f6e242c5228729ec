#pragma once

#include "timeline/complexity.h"

// A video as some datasets keep it: a folder with an image file for each frame.
namespace vidask::timeline {

// Whether it holds images, and no video or folder.
bool is_frame_folder(const fs::path& folder);

struct FrameFolder {
  // The frames follow the order of their names, in which numbers count by their value.
  FrameFolder(const fs::path& folder, double frames_per_second);

  double duration() const { return static_cast<double>(frames.size()) / rate; }

  fs::path path;
  std::vector<fs::path> frames;
  double rate;
};

// Stores nothing. A frame that cannot be read is a flaw; throws ErrorCode::bad_input if none can.
Complexity complexity_of(const Context& context, const FrameFolder& folder, std::span<const int> windows);

}  // namespace vidask::timeline
