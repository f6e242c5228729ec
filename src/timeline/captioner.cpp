#include "timeline/captioner.h"

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "base/stopwatch.h"
#include "timeline/caption_text.h"
#include "timeline/caption_work.h"
#include "timeline/fail_alone.h"

namespace vidask::timeline {
namespace {

class Captioner {
 public:
  Captioner(const Context& context, std::span<VideoJob> jobs, BatchProgress* batch = nullptr)
      : context_(context), jobs_(jobs), batch_(batch) {}

  void run() {
    check_clip_overlap(context_.settings.sampling);
    check_range(context_.settings);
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
  // The samples of one try at a caption.
  struct Attempt {
    VideoJob* job;
    CaptionTask task;
    int number = 0;
    int asked = 0;
    int answered = 0;
    bool is_worth_repeating = true;
    std::optional<std::string> best;
    std::pair<float, int> best_rank;  // Its confidence; of equals, the first sample.
  };

  bool queue_task() {
    while (!jobs_.empty()) {
      VideoJob& job = jobs_.front();
      std::optional<CaptionTask> task;
      job.attempt([&] { task = next_task(job); });
      if (task) {
        queued_.push_back(std::make_shared<Attempt>(&job, std::move(*task)));
        return true;
      }
      work_.reset();
      jobs_ = jobs_.subspan(1);
      if (batch_ != nullptr) batch_->finish_step();
    }
    return false;
  }

  std::optional<CaptionTask> next_task(VideoJob& job) {
    if (!job.video) {
      const Stopwatch watch;
      job.video = open_video(context_, job.path);
      job.timings.open = watch.seconds();
    }
    if (!job.portion) job.portion = portion_of(context_.settings, *job.video);
    if (!job.video->picture_end) return std::nullopt;
    if (!work_) work_.emplace(context_, *job.video, *job.portion, job.timings);
    return work_->next();
  }

  std::optional<models::ChatJob> next_job() {
    context_.observer.throw_if_cancelled();
    if (queued_.empty() && !queue_task()) return std::nullopt;
    const std::shared_ptr<Attempt> attempt = queued_.front();
    const CaptionSettings& settings = context_.settings.captions;
    const int sample = attempt->asked++;
    if (attempt->asked == settings.samples) queued_.pop_front();
    models::ChatRequest request = caption_request(settings, attempt->task.images, attempt->number, sample);
    request.subject = attempt->job->video->stored.hash;
    return models::ChatJob{std::move(request), [this, attempt, sample](const models::Reply& reply) {
                             take_reply(*attempt, sample, reply);
                           }};
  }

  void take_reply(Attempt& attempt, int sample, const models::Reply& reply) {
    ++replies_by_job_[attempt.job];
    ++replies_;
    const int samples = context_.settings.captions.samples;
    const std::pair rank(reply.mean_log_probability, -sample);
    if (std::optional<std::string> text = caption_from(reply); text && (!attempt.best || rank > attempt.best_rank)) {
      attempt.best = std::move(text);
      attempt.best_rank = rank;
    }
    if (!reply.problem.empty()) {
      // The service has done its own retrying, and would refuse the same frames again.
      attempt.is_worth_repeating = false;
      warn_once(attempt.job->path.string() + " lacks a caption: " + reply.problem);
    }
    if (++attempt.answered < samples) return;

    if (attempt.best) {
      if (samples > 1 && attempt.best_rank.first == 0) {
        warn_once("the captioner does not say how sure it is, so the first of each moment's samples is kept");
      }
      attempt.job->attempt([&] { context_.store.add_caption(attempt.task.track, attempt.task.frames, *attempt.best); });
    } else if (attempt.is_worth_repeating && attempt.number + 1 < caption_attempts) {
      queued_.push_back(std::make_shared<Attempt>(attempt.job, attempt.task, attempt.number + 1));
    }
  }

  void warn_once(const std::string& message) {
    if (warnings_.insert(message).second) context_.observer.warn(message);
  }

  const Context& context_;
  std::span<VideoJob> jobs_;  // Those with tasks still to give.
  BatchProgress* batch_;
  std::optional<CaptionWork> work_;
  std::deque<std::shared_ptr<Attempt>> queued_;
  std::set<std::string> warnings_;
  std::map<VideoJob*, int> replies_by_job_;
  int replies_ = 0;
};

}  // namespace

void VideoJob::attempt(const std::function<void()>& work) {
  if (!error) error = fail_alone(work);
}

void VideoJob::throw_if_failed() const {
  if (error) throw Error(*error);
}

void caption_all(const Context& context, std::span<VideoJob> jobs) { Captioner(context, jobs).run(); }

void caption_all(BatchProgress& batch, std::span<VideoJob> jobs) { Captioner(batch.context(), jobs, &batch).run(); }

Captions captions_of(const Context& context, const Video& video) {
  require_picture(video);
  VideoJob job{video.path, video};
  caption_all(context, {&job, 1});
  job.throw_if_failed();
  return stored_captions(context, video, *job.portion);
}

}  // namespace vidask::timeline
