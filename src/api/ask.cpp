#include "answer/answerer.h"
#include "api/ask_material.h"
#include "api/engine_state.h"
#include "api/option_makers.h"
#include "base/stopwatch.h"
#include "eval/runs/examples.h"
#include "timeline/chat_roles.h"

namespace vidask {

AskResult Engine::ask(const Path& source, const Question& question, const AskOptions& options, const Observer& observer,
                      const TextSink& on_text) {
  api::check_ranges(options, ask_options);
  answer::check(question);
  answer::Answerer answerer(options.answer);
  const Path video = api::reads_video(options) ? state_->local_file(source, observer) : source;
  if (is_folder(video) && api::reads_video(options)) return ask_folder(video, question, options, observer, on_text);

  const Stopwatch watch;
  const timeline::Context context = state_->context(options.timeline, observer);
  start_counting(context);
  // The error for a wrong path or caption file must not wait for a download.
  if (std::error_code ignored; api::reads_video(options) && !fs::exists(video, ignored)) open_video(context, video);
  const api::GivenCaptions captions = api::read_captions(context, video, options);
  const answer::Models models = answer::models_of(context);
  answerer.check_model(models.chat);
  check_name<models::TextEncoder>(context, options.timeline.models.text_encoder);
  const double loaded = watch.seconds();

  eval::show_examples(answerer, options.captions, context);
  const answer::Gathered gathered = api::material_for(context, video, question, options, captions);
  const double indexed = watch.seconds();
  Answer answer = answerer.answer_one(question, gathered.material, models, on_text);
  for (Evidence& evidence : answer.evidence) evidence.path = video;
  const double total = watch.seconds();
  const bool is_dry_run = context.settings.services.dry_run;
  return {.outcome = outcome_of(video, gathered.flaws),
          .answer = is_dry_run ? Answer{.strategy = answer.strategy} : std::move(answer),
          .unseen = skipped_of(gathered.unseen),
          .timings = {{"index", indexed - loaded}, {"load", loaded}, {"answer", total - indexed}, {"total", total}},
          .covered = gathered.covered,
          .usage = context.models.usage(),
          .is_dry_run = is_dry_run};
}

}  // namespace vidask
