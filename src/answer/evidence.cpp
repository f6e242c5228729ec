#include "answer/evidence.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace vidask::answer {
namespace {

// All in cosines. A frame gains the first for each doubling of its attention over an even share.
constexpr double attention_worth = 0.1;
constexpr double answer_share = 0.7;
constexpr double furthest_behind = 0.25;
constexpr double outside_window_cost = 0.5;

// A passage is shown if it so much as touches the window, but one that barely does is poor evidence.
double share_outside(TimeSpan span, TimeSpan window) {
  const double most = std::min(span.length(), window.length());
  const double inside = std::min(span.end, window.end) - std::max(span.start, window.start);
  return most > 0 ? 1 - std::max(inside, 0.0) / most : 0;
}

double similarity(const Passage& passage, const Support& support) {
  if (passage.meaning.empty()) return 0;
  return answer_share * models::cosine(passage.meaning, support.answer) +
         (1 - answer_share) * models::cosine(passage.meaning, support.question);
}

}  // namespace

std::vector<Evidence> find_evidence(const Material& material, const Shown& shown, const Support& support,
                                    std::size_t count) {
  std::vector<Evidence> found;
  for (const std::size_t i : shown.captions) {
    const Passage& caption = material.captions[i];
    if (caption.text.empty() && support.attention.empty()) continue;  // Nothing tells this frame from the others.
    Evidence& evidence = found.emplace_back(caption.span.start, caption.span.end, Evidence::Source::caption,
                                            caption.text, caption.frame_time, similarity(caption, support));
    const std::size_t place = std::ranges::find(support.frames, i) - support.frames.begin();
    if (place < support.frames.size()) evidence.source = Evidence::Source::frame;
    if (place < support.attention.size()) {
      const double over_even_share = support.attention[place] * static_cast<double>(support.attention.size());
      evidence.score += attention_worth * std::log2(std::max(0.01, over_even_share));
    }
  }
  for (const std::size_t i : shown.speech) {
    const Passage& line = material.speech[i];
    found.emplace_back(line.span.start, line.span.end, Evidence::Source::speech, line.text, std::nullopt,
                       similarity(line, support));
  }
  for (Evidence& evidence : found) {
    if (support.window)
      evidence.score -= outside_window_cost * share_outside({evidence.start, evidence.end}, *support.window);
  }
  std::ranges::stable_sort(found, std::greater(), &Evidence::score);
  found.resize(std::min(found.size(), count));
  while (!found.empty() && found.back().score < found.front().score - furthest_behind) found.pop_back();
  return found;
}

void add_evidence(Desk& desk, const Shown& shown, std::optional<TimeSpan> window) {
  Answer& answer = desk.answer;
  answer.captions_shown = desk.frames_seen.empty() ? std::ssize(shown.captions) : 0;
  answer.speech_lines_shown = std::ssize(shown.speech);
  if (desk.options.evidence == 0 || answer.reading != Answer::Reading::answered) return;

  Support support{.frames = desk.frames_seen, .attention = desk.attention, .window = window};
  const auto has_text = [&](std::size_t i) { return !desk.material.captions[i].text.empty(); };
  if (!shown.speech.empty() || std::ranges::any_of(shown.captions, has_text)) {
    const std::vector<models::Embedding> meanings = desk.models.encoder().embed({{desk.question.text, answer.text}});
    support.question = meanings.front();
    support.answer = meanings.back();
  }
  answer.evidence = find_evidence(desk.material, shown, support, desk.options.evidence);
}

}  // namespace vidask::answer
