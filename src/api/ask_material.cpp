#include "api/ask_material.h"

#include "answer/closer_look.h"
#include "api/option_makers.h"
#include "base/error.h"
#include "timeline/range.h"
#include "vidask/caption_files.h"

namespace vidask {
namespace {

answer::Gathered from_captions(const timeline::Context& context, const fs::path& video, const AskOptions& options,
                               const timeline::ImportedCaptions& imported) {
  const timeline::Range range = timeline::range_of(context.settings, {.path = video, .duration = imported.duration});
  return {.material = answer::material_from(context, options.answer, imported.duration, range.clip(imported.captions)),
          .covered = {range.clip({0, imported.duration}), range.is_whole()}};
}

}  // namespace

OptionTable ask_source_options(AskOptions& options) {
  using namespace api;
  return OptionTable{
             flag("full-index", "Index all of a long video first, in place of a coarse pass", options.full_index)} +
         caption_source_options(options.captions) +
         OptionTable{
             text("video-id", "The video's id in --captions (default: VIDEO, or its file's name)", options.video_id)};
}

bool api::reads_video(const AskOptions& options) {
  return options.captions.path.empty() && answer::needs_of(options.answer).file;
}

api::GivenCaptions api::read_captions(const timeline::Context& context, const fs::path& video,
                                      const AskOptions& options) {
  check_ranges(options, ask_source_options);
  if (options.captions.path.empty()) {
    if (!options.video_id.empty()) fail(ErrorCode::usage, "--video-id needs --captions");
    return std::nullopt;
  }
  const timeline::CaptionFile file(options.captions, context.observer);
  const std::string id = file.is_of_one_video()     ? file.ids().front()
                         : options.video_id.empty() ? file.id_for(video).value_or(timeline::caption_id(video))
                                                    : options.video_id;
  timeline::ImportedCaptions imported = file.of(id);
  if (imported.is_summary && (context.settings.from > 0 || context.settings.to > 0)) {
    fail(ErrorCode::usage, "{} holds a summary of {}, which has no times to choose from",
         options.captions.path.string(), id);
  }
  return imported;
}

answer::Gathered api::material_for(const timeline::Context& context, const fs::path& video, const Question& question,
                                   const AskOptions& options, const GivenCaptions& captions) {
  if (captions) return from_captions(context, video, options, *captions);
  return options.full_index ? answer::gather(context, video, options.answer)
                            : answer::gather_promptly(context, video, options.answer, question);
}

}  // namespace vidask
