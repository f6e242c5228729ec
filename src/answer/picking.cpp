#include "answer/picking.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace vidask::answer {
namespace {

// In cosines: what "last" adds at the very end.
constexpr float full_lean = 0.15F;

// In cosines: what a candidate loses beside an earlier pick, and for each pick with the same text.
struct Penalties {
  float beside;
  float repeat;
};
// Frames with one caption may still differ. Lines with one text do not.
constexpr Penalties frame_penalties{0.05F, 0.03F};
constexpr Penalties line_penalties{0, 0.2F};

// The overview's eighths of the picks.
constexpr std::size_t frames_overview = 3;
constexpr std::size_t lines_overview = 2;
constexpr std::size_t matches_with_neighbours = 2;

// Chooses among two or more candidates, each of which has a position from 0 to 1.
class Picker {
 public:
  Picker(std::span<const Line> lines, Picks candidates) : candidates_(std::move(candidates)), taken_(size()) {
    const auto start_of = [&](std::size_t i) { return lines[candidates_[i]].passage->span.start; };
    const double length = std::max(start_of(size() - 1) - start_of(0), 1e-9);
    std::unordered_map<std::string_view, std::size_t> wordings;
    for (std::size_t i = 0; i < size(); ++i) {
      // Half by the clock and half by count, so that neither a long still stretch nor a flurry of cuts is passed over.
      positions_.push_back(((start_of(i) - start_of(0)) / length + i / (size() - 1.0)) / 2);
      wordings_.push_back(wordings.try_emplace(lines[candidates_[i]].passage->text, wordings.size()).first->second);
    }
    times_taken_.resize(wordings.size());
  }

  std::size_t count() const { return count_; }

  std::size_t take_match(const Matches& matches, TimeCues::Lean lean, Penalties penalties) {
    return take_best([&](std::size_t i) {
      const bool beside_pick = (i > 0 && taken_[i - 1]) || (i + 1 < size() && taken_[i + 1]);
      return matches[candidates_[i]] + lean_bonus(lean, positions_[i]) - (beside_pick ? penalties.beside : 0) -
             penalties.repeat * times_taken_[wordings_[i]];
    });
  }

  void take_neighbours(std::size_t i) {
    if (i > 0) take(i - 1);
    if (i + 1 < size()) take(i + 1);
  }

  Picks fill_evenly_to(std::size_t total) {
    const std::size_t lacking = total - count_;
    for (std::size_t k = 0; k < lacking; ++k) {
      take_best([&](std::size_t i) { return -std::abs(positions_[i] - (k + 0.5) / lacking); });
    }
    Picks picks;
    for (std::size_t i = 0; i < size(); ++i) {
      if (taken_[i]) picks.push_back(candidates_[i]);
    }
    return picks;
  }

 private:
  std::size_t size() const { return candidates_.size(); }

  void take(std::size_t i) {
    if (taken_[i]) return;
    taken_[i] = true;
    ++times_taken_[wordings_[i]];
    ++count_;
  }

  std::size_t take_best(const auto& score_of) {
    std::optional<std::size_t> best;
    double best_score = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      if (taken_[i]) continue;
      if (const double score = score_of(i); !best || score > best_score)
        std::tie(best, best_score) = std::pair(i, score);
    }
    take(*best);
    return *best;
  }

  Picks candidates_;
  std::vector<bool> taken_;
  std::size_t count_ = 0;
  std::vector<double> positions_;
  std::vector<std::size_t> wordings_;  // The same for candidates with the same text.
  std::vector<int> times_taken_;       // For each wording.
};

Matches with_words_during(Matches matches, std::span<const Line> lines, const Picks& captions) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].is_caption()) continue;
    const TimeSpan span = lines[i].passage->span;
    auto during =
        std::ranges::partition_point(captions, [&](std::size_t c) { return lines[c].passage->span.end <= span.start; });
    for (; during != captions.end() && lines[*during].passage->span.start < span.end; ++during) {
      matches[*during] = std::max(matches[*during], matches[i]);
    }
  }
  return matches;
}

// For a window in which there is none.
Picks nearest_caption(std::span<const Line> lines, TimeSpan window) {
  const Picks captions = of_track(lines, inside(lines, {}), Evidence::Source::caption);
  if (captions.empty()) return {};
  return {std::ranges::min(captions, {}, [&](std::size_t i) {
    return std::max(lines[i].passage->span.start - window.end, window.start - lines[i].passage->span.end);
  })};
}

}  // namespace

Picks pick_frames(std::span<const Line> lines, const Focus& focus, std::size_t count) {
  if (count == 0) return {};
  Picks candidates = of_track(lines, inside(lines, focus.cues.window), Evidence::Source::caption);
  if (candidates.empty() && focus.cues.window) return nearest_caption(lines, *focus.cues.window);
  if (candidates.size() <= count) return candidates;

  std::vector<Matches> queries;
  queries.reserve(focus.queries.size());
  for (const Matches& query : focus.queries) queries.push_back(with_words_during(query, lines, candidates));
  Picker picker(lines, std::move(candidates));
  // The queries take turns, so that each option gets its best chance.
  for (std::size_t i = 0; i < count - count * frames_overview / 8; ++i) {
    picker.take_match(queries[i % queries.size()], focus.cues.lean, frame_penalties);
  }
  return picker.fill_evenly_to(count);
}

Picks pick_lines(std::span<const Line> lines, const Focus& focus, std::size_t count,
                 std::optional<Evidence::Source> track) {
  if (count == 0) return {};
  Picks candidates = inside(lines, focus.cues.window);
  if (track) candidates = of_track(lines, std::move(candidates), *track);
  if (candidates.empty() && focus.cues.window &&
      track.value_or(Evidence::Source::caption) == Evidence::Source::caption) {
    return nearest_caption(lines, *focus.cues.window);
  }
  if (candidates.size() <= count) return candidates;

  Picker picker(lines, std::move(candidates));
  const std::size_t matched = count - count * lines_overview / 8;
  for (std::size_t i = 0; picker.count() < matched; ++i) {
    const std::size_t place =
        picker.take_match(focus.queries[i % focus.queries.size()], focus.cues.lean, line_penalties);
    if (i < matches_with_neighbours && picker.count() + 2 <= matched / 2) picker.take_neighbours(place);
  }
  return picker.fill_evenly_to(count);
}

Picks of_track(std::span<const Line> lines, Picks picks, Evidence::Source track) {
  std::erase_if(picks, [&](std::size_t i) { return lines[i].source != track; });
  return picks;
}

Picks inside(std::span<const Line> lines, const std::optional<TimeSpan>& window) {
  Picks places;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const TimeSpan span = lines[i].passage->span;
    if (!window || (span.start < window->end && window->start < span.end)) places.push_back(i);
  }
  return places;
}

float lean_bonus(TimeCues::Lean lean, double share) {
  return lean == TimeCues::Lean::none ? 0 : (lean == TimeCues::Lean::late ? full_lean : -full_lean) * share;
}

void show(Shown& shown, std::span<const Line> lines, const Picks& picks) {
  for (const std::size_t i : picks) shown.add(lines[i]);
}

}  // namespace vidask::answer
