#include "timeline/index.h"

#include <utility>

#include "base/stopwatch.h"
#include "timeline/caption_work.h"
#include "timeline/captioner.h"

namespace vidask::timeline {
namespace {

// For a job whose captions are stored.
Timeline complete(const Context& context, VideoJob& job) {
  Timeline timeline{*job.video};
  if (timeline.video.picture_end) timeline.captions = stored_captions(context, timeline.video, *job.portion);
  const Stopwatch watch;
  timeline.speech = speech_or_flaw(context, timeline.video, job.portion->range);
  job.timings.speech = watch.seconds();
  timeline.screen_text = screen_text_of(context, timeline.video, job.portion->range);
  job.timings.screen_text = watch.seconds() - job.timings.speech;
  return timeline;
}

IndexResult result_of(const Context& context, VideoJob& job) {
  IndexResult result{job.path};
  job.attempt([&] {
    Timeline timeline = complete(context, job);
    result.captions = static_cast<int>(timeline.captions.moments.size());
    result.speech_segments = static_cast<int>(timeline.speech.segments.size());
    result.screen_texts = static_cast<int>(timeline.screen_text.segments.size());
    result.unseen = std::move(timeline.captions.unseen);
    result.flaws = std::move(timeline.captions.flaws);
    // Damage to the picture is told once.
    if (!result.flaws.any()) result.flaws = timeline.screen_text.flaws;
    result.flaws.add(timeline.speech.flaws);
  });
  using enum IndexResult::Status;
  result.status = job.error ? failed : result.flaws.any() ? partial : ok;
  result.error = job.error;
  result.duration = job.video ? job.video->duration : 0;
  result.timings = job.timings;
  if (job.video) result.usage = context.models.ledger().take(job.video->stored.hash);
  return result;
}

}  // namespace

std::vector<IndexResult> index_videos(const Context& context, std::span<const fs::path> files) {
  std::vector<VideoJob> jobs;
  for (const fs::path& file : files) jobs.push_back({file});
  caption_all(context, jobs);

  std::vector<IndexResult> results;
  results.reserve(jobs.size());
  for (VideoJob& job : jobs) results.push_back(result_of(context, job));
  return results;
}

Timeline timeline_of(const Context& context, const fs::path& file) {
  VideoJob job{file};
  caption_all(context, {&job, 1});
  job.throw_if_failed();
  return complete(context, job);
}

}  // namespace vidask::timeline
