#include "answer/closer_look.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "answer/time_cues.h"
#include "timeline/coarse_pass.h"

namespace vidask::answer {
namespace {

using timeline::CoarsePass;

constexpr std::size_t places_to_look = 3;
constexpr int captions_a_look = 18;
// Seconds to each side of a match.
constexpr double last_reach = 12;

// The question, then what else it speaks of.
std::vector<models::Embedding> sought_by(const timeline::Context& context, const Question& question,
                                         const TimeCues& cues) {
  std::vector<std::string> texts = {question.text};
  texts.insert(texts.end(), question.options.begin(), question.options.end());
  if (cues.landmark) texts.push_back(cues.landmark->event);
  return models_of(context).encoder().embed(texts);
}

// Best first, and none within reach of a better one.
std::vector<TimeSpan> best_matches(const Material& material, const std::vector<models::Embedding>& sought,
                                   TimeSpan within) {
  std::vector<std::pair<float, TimeSpan>> ranked;
  for (const std::vector<Passage>* track : {&material.captions, &material.speech}) {
    for (const Passage& passage : *track) {
      if (passage.meaning.empty() || passage.span.end <= within.start || passage.span.start >= within.end) continue;
      float nearest = 0;
      for (const models::Embedding& each : sought) nearest = std::max(nearest, models::cosine(passage.meaning, each));
      ranked.emplace_back(models::cosine(passage.meaning, sought.front()) + nearest, passage.span);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<float, TimeSpan>::first);
  std::vector<TimeSpan> best;
  for (const auto& [score, span] : ranked) {
    const auto is_near = [&](const TimeSpan& other) { return std::abs(other.start - span.start) < last_reach; };
    if (std::ranges::none_of(best, is_near)) best.push_back(span);
    if (best.size() == places_to_look) break;
  }
  return best;
}

void look_closer(const timeline::Context& context, CoarsePass& pass, const Question& question) {
  const TimeCues cues = read_time_cues(question.text, pass.span().end, pass.span().start);
  TimeSpan within = pass.span();
  const bool names_a_time = cues.window && cues.window->start < within.end && cues.window->end > within.start;
  if (names_a_time) {
    within = {std::max(within.start, cues.window->start), std::min(within.end, cues.window->end)};
    pass.look_at({&within, 1}, captions_a_look);
    for (const double time : {within.start, std::midpoint(within.start, within.end), std::nextafter(within.end, 0)}) {
      pass.listen_at(time);
    }
    if (within.length() <= CoarsePass::short_window_seconds) return;
  }

  const std::vector<models::Embedding> sought = sought_by(context, question, cues);
  const auto matches = [&] { return best_matches(gather(context, pass.timeline(), {}).material, sought, within); };
  // Where the survey's frames lie far apart, glances between them narrow the search first.
  if (!names_a_time) {
    std::vector<TimeSpan> gaps;
    for (const TimeSpan& match : matches()) gaps.push_back(pass.unseen_around(match));
    std::erase_if(gaps, [](const TimeSpan& gap) { return gap.length() <= CoarsePass::short_window_seconds; });
    pass.look_at(gaps, captions_a_look);
  }

  std::vector<TimeSpan> windows;
  const std::vector<TimeSpan> best = matches();
  for (const TimeSpan& match : best) {
    const TimeSpan gap = pass.unseen_around(match);
    windows.push_back({std::max(gap.start, match.start - last_reach), std::min(gap.end, match.end + last_reach)});
  }
  pass.look_at(windows, captions_a_look);
  if (!best.empty()) pass.listen_at(best.front().start);
}

}  // namespace

Gathered gather_promptly(const timeline::Context& context, const fs::path& file, const AnswerOptions& options,
                         const Question& question) {
  const Needs needs = needs_of(options);
  if (!needs.captions) return gather(context, file, options);
  const timeline::Context narrowed = for_needs(context, needs);
  timeline::Video video = open_video(context, file);
  if (!is_slow_to_index(narrowed, video)) return gather(context, file, options);

  CoarsePass pass(narrowed, std::move(video));
  look_closer(context, pass, question);
  Gathered gathered = gather(context, pass.timeline(), options);
  gathered.covered = pass.covered();
  return gathered;
}

}  // namespace vidask::answer
