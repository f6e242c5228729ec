#include "answer/evidence.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace vidask::answer {
namespace {

// All in cosines. A frame gains the first for each doubling of its attention over what is expected.
constexpr double attention_worth = 0.1;
constexpr double answer_share = 0.8;
constexpr double furthest_behind = 0.25;

double similarity(const Passage& passage, const Support& support) {
  return answer_share * models::cosine(passage.meaning, support.answer) +
         (1 - answer_share) * models::cosine(passage.meaning, support.question);
}

// Whatever the question, later frames get more attention: about as a power of their distance from it. Returns the
// doublings over that expected share.
std::vector<double> extra_attention(const std::vector<float>& attention) {
  constexpr double recency_power = 0.7;
  std::vector<double> extra;
  extra.reserve(attention.size());
  for (const float share : attention) extra.push_back(share * std::pow(attention.size() - extra.size(), recency_power));
  const double mean = std::reduce(extra.begin(), extra.end()) / static_cast<double>(extra.size());
  for (double& value : extra) value = std::log2(std::max(0.01, value / mean));
  return extra;
}

}  // namespace

std::vector<Evidence> find_evidence(const Material& material, const Shown& shown, const Support& support,
                                    std::size_t count) {
  const std::vector<double> attention = extra_attention(support.attention);
  std::vector<Evidence> found;
  for (const std::size_t i : shown.captions) {
    const Passage& caption = material.captions[i];
    Evidence& evidence = found.emplace_back(caption.span.start, caption.span.end, Evidence::Source::caption,
                                            caption.text, caption.frame_time, similarity(caption, support));
    const std::size_t place = std::ranges::find(support.frames, i) - support.frames.begin();
    if (place < support.frames.size()) evidence.source = Evidence::Source::frame;
    if (place < attention.size()) evidence.score += attention_worth * attention[place];
  }
  for (const std::size_t i : shown.speech) {
    const Passage& line = material.speech[i];
    found.emplace_back(line.span.start, line.span.end, Evidence::Source::speech, line.text, std::nullopt,
                       similarity(line, support));
  }
  std::ranges::stable_sort(found, std::greater(), &Evidence::score);
  found.resize(std::min(found.size(), count));
  while (!found.empty() && found.back().score < found.front().score - furthest_behind) found.pop_back();
  return found;
}

}  // namespace vidask::answer
