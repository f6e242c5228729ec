#include "library/summary/summarize.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "library/summary/chapters.h"
#include "timeline/range.h"

namespace vidask::library {
namespace {

// 2 for half a minute, 7 for ten minutes and 17 for an hour.
int usual_chapters(double seconds) {
  return std::clamp(static_cast<int>(std::lround(std::sqrt(seconds) / 3.5)), 1, 40);
}

answer::Task<> write_summary(answer::Desk& desk, const Outline& outline, Summary& summary) {
  std::optional<Summary> by_model;
  if (!desk.models.chat.abilities().is_small) {
    by_model = co_await summarize_by_model(desk, outline);
    if (!by_model) desk.models.observer.warn("the model cited no moment that it was shown, so vidask cut the chapters");
  }
  if (by_model) {
    summary = *std::move(by_model);
  } else {
    summary = co_await summarize_by_engine(desk, outline);
  }
  co_return {};
}

}  // namespace

Summary summarize(const timeline::Context& context, const timeline::Video& video, const answer::Material& material,
                  const SummaryOptions& options) {
  if (material.captions.empty() && material.speech.empty()) {
    fail(ErrorCode::bad_input, "there is nothing to summarise: {} has no captions and no speech", video.path.string());
  }
  const TimeSpan span = timeline::range_of(context.settings, video).clip({0, video.duration});
  const bool is_chosen = options.chapters > 0;
  const Outline outline{context,   video,        span, is_chosen ? options.chapters : usual_chapters(span.length()),
                        is_chosen, options.words};

  const answer::Models models = answer::models_of(context);
  answer::Exchange exchange(models.chat);
  const answer::Prompts prompts;
  const AnswerOptions writing;
  const Question none;
  answer::Desk desk{exchange, models, prompts, writing, none, material};
  desk.way_to_shorten = "lower --chapters or --words";
  Summary summary;
  bool is_started = false;
  exchange.run([&]() -> std::optional<answer::Task<>> {
    if (std::exchange(is_started, true)) return std::nullopt;
    return write_summary(desk, outline, summary);
  });

  std::vector<Chapter>& chapters = summary.chapters;
  chapters.front().start = span.start;
  for (std::size_t i = 0; i < chapters.size(); ++i) {
    chapters[i].end = i + 1 < chapters.size() ? chapters[i + 1].start : span.end;
  }
  return summary;
}

}  // namespace vidask::library
