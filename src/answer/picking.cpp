#include "answer/picking.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace vidask::answer {
namespace {

// In cosines: what "first" adds at the very start, and what a neighbour of an earlier pick loses.
constexpr float lean_bonus = 0.15F;
constexpr float neighbour_penalty = 0.05F;

bool overlap(TimeSpan a, TimeSpan b) { return a.start < b.end && b.start < a.end; }

Picks inside(std::span<const Passage> passages, const std::optional<TimeSpan>& window) {
  Picks places;
  for (std::size_t i = 0; i < passages.size(); ++i) {
    if (!window || overlap(passages[i].span, *window)) places.push_back(i);
  }
  return places;
}

// How well each passage matches the query, in its own words or in those of a line that is spoken during it.
std::vector<float> matches(std::span<const Passage> passages, std::span<const Passage> speech, const Query& query) {
  std::vector<float> scores;
  for (const Passage& passage : passages) scores.push_back(models::cosine(passage.meaning, query.meaning));
  for (const Passage& line : speech) {
    const float score = models::cosine(line.meaning, query.meaning);
    auto during =
        std::ranges::partition_point(passages, [&](const Passage& p) { return p.span.end <= line.span.start; });
    for (; during != passages.end() && during->span.start < line.span.end; ++during) {
      float& best = scores[during - passages.begin()];
      best = std::max(best, score);
    }
  }
  std::vector<float> shifted(scores.size(), -1);
  for (std::ptrdiff_t i = 0; i < std::ssize(scores); ++i) {
    if (i + query.offset >= 0 && i + query.offset < std::ssize(scores)) shifted[i + query.offset] = scores[i];
  }
  return shifted;
}

// Chooses among candidates, each of which has a position from 0 to 1.
class Picker {
 public:
  Picker(std::span<const Passage> passages, Picks candidates) : candidates_(std::move(candidates)), taken_(size()) {
    const double first = passages[candidates_.front()].span.start;
    const double length = std::max(passages[candidates_.back()].span.start - first, 1e-9);
    // Half by the clock and half by count, so that neither a long still stretch nor a flurry of cuts is passed over.
    for (std::size_t i = 0; i < size(); ++i) {
      positions_.push_back(((passages[candidates_[i]].span.start - first) / length + i / (size() - 1.0)) / 2);
    }
  }

  void take_match(const std::vector<float>& scores, TimeCues::Lean lean) {
    const float slope = lean == TimeCues::Lean::none ? 0 : lean == TimeCues::Lean::late ? lean_bonus : -lean_bonus;
    take_best([&](std::size_t i) {
      const bool beside_pick = (i > 0 && taken_[i - 1]) || (i + 1 < size() && taken_[i + 1]);
      return scores[candidates_[i]] + slope * positions_[i] - (beside_pick ? neighbour_penalty : 0);
    });
  }

  void take_nearest(double position) {
    take_best([&](std::size_t i) { return -std::abs(positions_[i] - position); });
  }

  Picks picks() const {
    Picks picks;
    for (std::size_t i = 0; i < size(); ++i) {
      if (taken_[i]) picks.push_back(candidates_[i]);
    }
    return picks;
  }

 private:
  std::size_t size() const { return candidates_.size(); }

  void take_best(const auto& score) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < size(); ++i) {
      if (!taken_[i] && (!best || score(i) > score(*best))) best = i;
    }
    taken_[*best] = true;
  }

  Picks candidates_;
  std::vector<bool> taken_;
  std::vector<double> positions_;
};

Picks pick(std::span<const Passage> passages, std::span<const Passage> speech, Picks candidates, const Focus& focus,
           std::size_t count) {
  if (candidates.size() <= count) return candidates;
  if (count == 0) return {};
  Picker picker(passages, std::move(candidates));
  std::vector<std::vector<float>> scores;
  scores.reserve(focus.queries.size());
  for (const Query& query : focus.queries) scores.push_back(matches(passages, speech, query));

  // The queries take turns, so that each option gets its best chance.
  const std::size_t overview = count / 2;
  for (std::size_t i = 0; i < count - overview; ++i) picker.take_match(scores[i % scores.size()], focus.lean);
  for (std::size_t i = 0; i < overview; ++i) picker.take_nearest((i + 0.5) / overview);
  return picker.picks();
}

}  // namespace

Picks pick_frames(const Material& material, const Focus& focus, std::size_t count) {
  Picks candidates = inside(material.captions, focus.window);
  if (candidates.empty() && !material.captions.empty()) {
    const auto nearest = std::ranges::min_element(material.captions, {}, [&](const Passage& caption) {
      return std::max(caption.span.start - focus.window->end, focus.window->start - caption.span.end);
    });
    candidates.push_back(nearest - material.captions.begin());
  }
  return pick(material.captions, material.speech, std::move(candidates), focus, count);
}

Picks pick_speech(const Material& material, const Focus& focus, std::size_t count) {
  return pick(material.speech, {}, inside(material.speech, focus.window), focus, count);
}

}  // namespace vidask::answer
