#pragma once

#include <functional>
#include <optional>
#include <span>

#include "timeline/batch_progress.h"
#include "timeline/index.h"
#include "timeline/portion.h"

namespace vidask::timeline {

// One file's way through indexing.
struct VideoJob {
  fs::path path;
  std::optional<Video> video;
  std::optional<Portion> portion;  // That of the settings, unless it is given.
  std::optional<Error> error;
  Timings timings;

  // Runs `work` unless the job has failed. An error that is this file's alone fails the job.
  void attempt(const std::function<void()>& work);
  void throw_if_failed() const;
};

// Opens each file and stores the captions that it lacks. They all pass through one run of the captioner, so that its
// batch stays full from one video to the next.
void caption_all(const Context& context, std::span<VideoJob> jobs);
// The same, as one step for each job.
void caption_all(BatchProgress& batch, std::span<VideoJob> jobs);

}  // namespace vidask::timeline
