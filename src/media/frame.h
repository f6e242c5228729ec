#pragma once

#include <memory>
#include <utility>

namespace vidask::media {

struct Picture;

// A handle to a decoded picture, which is on screen during [time, end). Cheap to copy and safe to share between
// threads. It keeps the decoder's buffer alive (12 MB at 4K), so hold few.
class Frame {
 public:
  Frame(std::shared_ptr<const Picture> picture, double time, double end)
      : picture_(std::move(picture)), time_(time), end_(end) {}

  double time() const { return time_; }
  // The next frame's time, unless damage lies between them.
  double end() const { return end_; }
  const Picture& picture() const { return *picture_; }

 private:
  std::shared_ptr<const Picture> picture_;
  double time_;
  double end_;
};

}  // namespace vidask::media
