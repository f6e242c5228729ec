#include <algorithm>
#include <cmath>
#include <numeric>

#include "answer/cited_spans.h"
#include "answer/replies.h"
#include "answer/reply_parser.h"
#include "answer/strategies/strategies.h"

namespace vidask::answer {
namespace {

using Run = std::pair<std::size_t, std::size_t>;  // The first and last of some passages.

// A caption counts toward a span when it is this share of the way from the mean match to the best.
constexpr double least_lead = 0.5;

// The run of captions that together match the question and its answer best.
Run best_run(const Desk& desk) {
  const std::vector<Passage>& captions = desk.material.captions;
  const std::string wanted =
      desk.question.text + ' ' + (desk.answer.reading == Answer::Reading::answered ? desk.answer.text : "");
  const models::Embedding meaning = desk.models.encoder().embed({&wanted, 1}).front();
  std::vector<double> matches;
  matches.reserve(captions.size());
  for (const Passage& caption : captions) {
    matches.push_back(caption.meaning.empty() ? 0 : models::cosine(caption.meaning, meaning));
  }
  const double mean = std::reduce(matches.begin(), matches.end()) / matches.size();
  const double bar = std::lerp(mean, std::ranges::max(matches), least_lead);

  Run best;
  double best_sum = -1;
  double sum = 0;
  for (std::size_t first = 0, last = 0; last < matches.size(); ++last) {
    if (sum < 0) std::tie(first, sum) = std::pair(last, 0.0);
    sum += matches[last] - bar;
    if (sum > best_sum) std::tie(best, best_sum) = std::pair(Run{first, last}, sum);
  }
  return best;
}

// All the captions, or as many as fit around the best match.
Script numbered_moments(const Desk& desk) {
  Script script{"ground"};
  Picks& shown = script.shown.captions;
  for (std::size_t i = 0; i < desk.material.captions.size(); i += desk.options.caption_every) shown.push_back(i);
  if (desk.excess(script, desk.options.max_tokens) <= 0 || desk.material.captions.front().text.empty()) return script;

  desk.models.observer.warn(
      "the captions did not fit the model's context, so it grounded among those nearest the best match");
  const std::size_t centre = best_run(desk).first;
  while (shown.size() > 1 && desk.excess(script, desk.options.max_tokens) > 0) {
    const std::size_t keep = shown.size() * 3 / 4;
    const std::size_t place = std::ranges::lower_bound(shown, centre) - shown.begin();
    const std::size_t first = std::min(place - std::min(place, keep / 2), shown.size() - keep);
    shown = Picks(shown.begin() + first, shown.begin() + first + keep);
  }
  return script;
}

}  // namespace

Task<> ground(Desk& desk) {
  using enum AnswerOptions::Grounder;
  const std::vector<Passage>& captions = desk.material.captions;
  const AnswerOptions::Grounder by = desk.options.ground_by;
  Answer& answer = desk.answer;

  const bool is_captioned = !captions.empty() && !captions.front().text.empty();
  if (!captions.empty() && (by == model || (by == automatic && !desk.models.chat.abilities().is_small))) {
    const Script script = numbered_moments(desk);
    const Picks& shown = script.shown.captions;
    const models::Reply reply = co_await write(desk, script, desk.options.max_tokens, "span");
    const auto cited = cited_numbers(without_reasoning(reply.text));
    if (cited && cited->first >= 1 && cited->second <= std::ssize(shown)) {
      answer.span = {captions[shown[cited->first - 1]].span.start, captions[shown[cited->second - 1]].span.end};
    } else {
      desk.models.observer.warn("the model named no run of the moments that it was shown, so the answer has no span");
    }
  } else if (!answer.evidence.empty() && answer.evidence.front().source != Evidence::Source::caption) {
    answer.span = {answer.evidence.front().start, answer.evidence.front().end};
  } else if (is_captioned) {
    const auto [first, last] = best_run(desk);
    answer.span = {captions[first].span.start, captions[last].span.end};
  } else {
    desk.models.observer.warn("there are no captions to find a span in; use --pick relevant, or --ground-by model");
  }
  co_return {};
}

}  // namespace vidask::answer
