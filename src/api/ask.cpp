#include "answer/answerer.h"
#include "answer/gather.h"
#include "api/engine_state.h"
#include "api/option_makers.h"
#include "base/stopwatch.h"

namespace vidask {

AskResult Engine::ask(const Path& video, const Question& question, const AskOptions& options,
                      const Observer& observer) {
  api::check_ranges(options, ask_options);
  answer::check(question);
  const answer::Answerer answerer(options.answer);

  const Stopwatch watch;
  const timeline::Context context = state_->context(options.timeline, observer);
  if (answer::needs_of(options.answer).file) open_video(context, video);  // A wrong path must not wait for a download.
  const answer::Models models = answer::models_of(context);
  answerer.check_model(models.chat);
  check_name<models::TextEncoder>(context, options.timeline.models.text_encoder);
  const double loaded = watch.seconds();

  const answer::Gathered gathered = answer::gather(context, video, options.answer);
  const double indexed = watch.seconds();
  Answer answer = answerer.answer_one(question, gathered.material, models);
  const double total = watch.seconds();
  return {outcome_of(video, gathered.flaws),
          std::move(answer),
          skipped_of(gathered.unseen),
          {{"index", indexed - loaded}, {"load", loaded}, {"answer", total - indexed}, {"total", total}}};
}

}  // namespace vidask
