#include "timeline/captioner.h"

#include <deque>
#include <map>
#include <utility>

#include "base/stopwatch.h"
#include "timeline/caption_text.h"
#include "timeline/caption_work.h"

namespace vidask::timeline {
namespace {

class Captioner {
 public:
  Captioner(const Context& context, std::span<VideoJob> jobs) : context_(context), jobs_(jobs) {}

  void run() {
    // The model is loaded only if there is a caption to write.
    if (!queue_task()) return;
    auto& model = context_.models.get<models::ChatModel>(context_.settings.models.captioner, context_.observer);
    const Stopwatch run;
    double feeding_seconds = 0;
    model.run([&] {
      const Stopwatch feeding;
      std::optional<models::ChatJob> job = next_job();
      feeding_seconds += feeding.seconds();
      return job;
    });
    const double seconds = run.seconds() - feeding_seconds;
    for (const auto& [job, replies] : replies_by_job_) job->timings.write_captions = seconds * replies / replies_;
  }

 private:
  struct Attempt {
    VideoJob* job;
    CaptionTask task;
    int number = 0;
  };

  bool queue_task() {
    while (!jobs_.empty()) {
      VideoJob& job = jobs_.front();
      std::optional<CaptionTask> task;
      job.attempt([&] { task = next_task(job); });
      if (task) {
        queued_.push_back({&job, std::move(*task)});
        return true;
      }
      work_.reset();
      jobs_ = jobs_.subspan(1);
    }
    return false;
  }

  std::optional<CaptionTask> next_task(VideoJob& job) {
    if (!job.video) {
      const Stopwatch watch;
      job.video = open_video(context_, job.path);
      job.timings.open = watch.seconds();
    }
    if (!job.video->picture_end) return std::nullopt;
    if (!work_) work_.emplace(context_, *job.video, job.timings);
    return work_->next();
  }

  std::optional<models::ChatJob> next_job() {
    context_.observer.throw_if_cancelled();
    if (queued_.empty() && !queue_task()) return std::nullopt;
    const Attempt attempt = std::move(queued_.front());
    queued_.pop_front();
    return models::ChatJob{caption_request(context_.settings.captions, attempt.task.images, attempt.number),
                           [this, attempt](const models::Reply& reply) { take_reply(attempt, reply); }};
  }

  void take_reply(const Attempt& attempt, const models::Reply& reply) {
    ++replies_by_job_[attempt.job];
    ++replies_;
    if (const std::optional<std::string> text = caption_from(reply)) {
      attempt.job->attempt([&] { context_.store.add_caption(attempt.task.track, attempt.task.frames, *text); });
    } else if (attempt.number + 1 < caption_attempts) {
      queued_.push_back({attempt.job, attempt.task, attempt.number + 1});
    }
  }

  const Context& context_;
  std::span<VideoJob> jobs_;  // Those with tasks still to give.
  std::optional<CaptionWork> work_;
  std::deque<Attempt> queued_;
  std::map<VideoJob*, int> replies_by_job_;
  int replies_ = 0;
};

}  // namespace

void VideoJob::attempt(const std::function<void()>& work) {
  try {
    if (!error) work();
  } catch (const ModelUnavailable&) {
    throw;
  } catch (const Error& failure) {
    if (failure.code() == ErrorCode::cancelled) throw;
    error = failure;
  }
}

void VideoJob::throw_if_failed() const {
  if (error) throw Error(*error);
}

void caption_all(const Context& context, std::span<VideoJob> jobs) {
  check_clip_overlap(context.settings.sampling);
  Captioner(context, jobs).run();
}

Captions captions_of(const Context& context, const Video& video) {
  require_picture(video);
  VideoJob job{video.path, video};
  caption_all(context, {&job, 1});
  job.throw_if_failed();
  return stored_captions(context, video);
}

}  // namespace vidask::timeline
