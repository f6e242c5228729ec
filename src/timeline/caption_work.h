#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "timeline/image_cache.h"
#include "timeline/moment_source.h"

namespace vidask::timeline {

// Each setting's own range is checked where the options are defined.
void check_clip_overlap(const SamplingSettings& sampling);

// What the store holds of a video's captions, under the context's settings.
Captions stored_captions(const Context& context, const Video& video, const Portion& portion);

// What it lacks of them.
struct Backlog {
  double seconds = 0;  // That are yet to be planned.
  int captions = 0;    // Of moments that are planned.
};
Backlog backlog_of(const Context& context, const Video& video, const Portion& portion);

// The moments that would be captioned under the context's settings. Needs no captioner.
std::vector<store::Moment> plan_of(const Context& context, const Video& video, const Portion& portion);

// A moment that needs a caption, ready for the language model.
struct CaptionTask {
  store::Track track;
  std::vector<double> frames;
  std::vector<models::EncodedImage> images;
};

// The captions that one video still lacks. Planning goes on as they are taken.
class CaptionWork {
 public:
  CaptionWork(const Context& context, const Video& video, const Portion& portion, Timings& timings);

  std::optional<CaptionTask> next();

 private:
  struct Ready {
    CaptionTask task;
    std::vector<Image> fitted;  // For each null image of the task.
  };

  void prepare_some();
  std::optional<PlannedMoment> next_uncaptioned();
  std::unique_ptr<MomentSource> next_source();

  const Context& context_;
  const Video& video_;
  Portion portion_;
  Timings& timings_;
  Claim plan_;
  store::Track captions_;
  ImageCache images_;
  bool revisited_ = false;
  std::vector<double> last_given_;
  std::deque<Ready> ready_;
  std::unique_ptr<MomentSource> source_;
};

}  // namespace vidask::timeline
