#include "vidask/summary.h"

#include "api/engine_state.h"
#include "api/json_parts.h"
#include "api/option_makers.h"
#include "api/usage_json.h"
#include "library/summary/summarize.h"
#include "media/subtitle_writer.h"
#include "timeline/chat_roles.h"

namespace vidask {
namespace {

Json chapter_json(const Chapter& chapter) {
  return {{"start", chapter.start}, {"end", chapter.end}, {"title", chapter.title}, {"text", chapter.text}};
}

std::vector<Segment> titles_of(const Summary& summary) {
  std::vector<Segment> titles;
  titles.reserve(summary.chapters.size());
  for (const Chapter& chapter : summary.chapters) titles.push_back({chapter.start, chapter.end, chapter.title});
  return titles;
}

}  // namespace

OptionTable summary_options(SummaryOptions& options) {
  using namespace api;
  const OptionTable own = {
      integer("chapters", "The chapters to aim for (default: by the video's length)", options.chapters, {1, 500, true}),
      integer("words", "The words to ask for in the summary", options.words, {10, 2000}),
  };
  return own + answering_model_options(options.timeline);
}

Summary Engine::summarize(const Path& video, const SummaryOptions& options, const Observer& observer) {
  api::check_ranges(options, summary_options);
  const timeline::Context context = state_->context(options.timeline, observer);
  start_counting(context);
  const timeline::Video opened = open_video(context, video);
  check_name<models::ChatModel>(context, options.timeline.models.llm);
  check_name<models::TextEncoder>(context, options.timeline.models.text_encoder);
  const answer::Gathered gathered = answer::gather(context, video, {});
  Summary summary = library::summarize(context, opened, gathered.material, options);
  if (context.settings.services.dry_run) summary = {.is_dry_run = true};
  summary.usage = context.models.usage();
  summary.outcome = outcome_of(video, gathered.flaws);
  summary.unseen = skipped_of(gathered.unseen);
  return summary;
}

std::string to_json(const Summary& summary) {
  return document(with_outcome(summary.outcome, {{"summary", summary.text},
                                                 {"chapters", array_of(summary.chapters, chapter_json)},
                                                 {"cut_by", summary.is_cut_by_model ? "model" : "engine"},
                                                 {"usage", json_of(summary.usage)},
                                                 {"unseen", json_of(summary.unseen)}}));
}

std::string to_vtt(const Summary& summary) { return media::to_vtt(titles_of(summary)); }
std::string to_srt(const Summary& summary) { return media::to_srt(titles_of(summary)); }

}  // namespace vidask
