#include "models/speech/spans.h"

#include <algorithm>
#include <limits>

namespace vidask::models {
namespace {

constexpr float voice_begins = 0.5F;
constexpr float voice_goes_on = 0.25F;
constexpr float voice_is_sure = 0.9F;
constexpr float audible_decibels = -70;
constexpr float loud_decibels = -40;
// The detector is late for a word's first sound, and drops its last.
constexpr int padding = chunks_in(0.3);
constexpr int longest_gap_kept = chunks_in(0.5);

template <class Test>
std::vector<Span> runs_of(std::span<const Chunk> chunks, Span range, int longest_gap, const Test& passes) {
  std::vector<Span> runs;
  for (int i = range.begin; i < range.end; ++i) {
    if (!passes(chunks[i])) continue;
    if (runs.empty() || i - runs.back().end > longest_gap) runs.push_back({i, i});
    runs.back().end = i + 1;
  }
  return runs;
}

std::vector<Span> padded(const std::vector<Span>& runs, int limit) {
  std::vector<Span> spans;
  for (const Span& run : runs) {
    const int begin = std::max(0, run.begin - padding);
    if (spans.empty() || begin - spans.back().end > longest_gap_kept) spans.push_back({begin, begin});
    spans.back().end = std::min(limit, run.end + padding);
  }
  return spans;
}

auto count_above(std::span<const Chunk> chunks, Span span, float voice) {
  return std::ranges::count_if(chunks.subspan(span.begin, span.size()),
                               [&](const Chunk& chunk) { return chunk.voice >= voice; });
}

}  // namespace

std::vector<Span> voiced_spans(std::span<const Chunk> chunks) {
  const int size = static_cast<int>(chunks.size());
  std::vector<Span> runs = runs_of(chunks, {0, size}, padding, [](const Chunk& chunk) { return !is_pause(chunk); });
  std::erase_if(runs, [&](const Span& run) { return count_above(chunks, run, voice_begins) < chunks_in(0.2); });
  return padded(runs, size);
}

std::vector<Span> audible_spans(std::span<const Chunk> chunks) {
  const int size = static_cast<int>(chunks.size());
  return padded(runs_of(chunks, {0, size}, 0, [](const Chunk& chunk) { return chunk.decibels > audible_decibels; }),
                size);
}

std::vector<Span> loud_spans(std::span<const Chunk> chunks, std::span<const Span> voiced) {
  std::vector<Span> spans;
  for (std::size_t i = 0; i <= voiced.size(); ++i) {
    const Span between{i == 0 ? 0 : voiced[i - 1].end,
                       i == voiced.size() ? static_cast<int>(chunks.size()) : voiced[i].begin};
    for (const Span& run :
         runs_of(chunks, between, chunks_in(1), [](const Chunk& chunk) { return chunk.decibels > loud_decibels; })) {
      if (run.size() >= chunks_in(2)) spans.push_back(run);
    }
  }
  return spans;
}

double voice_seconds(std::span<const Chunk> chunks, Span span) {
  return static_cast<double>(count_above(chunks, span, voice_is_sure)) * chunk_seconds;
}

bool is_pause(const Chunk& chunk) { return chunk.voice < voice_goes_on; }

int best_cut(std::span<const Chunk> chunks, Span range) {
  constexpr int reach = 3;
  int best = range.begin;
  float least = std::numeric_limits<float>::infinity();
  for (int cut = range.begin; cut < range.end; ++cut) {
    // Of two pauses that are alike, the later fills a window better.
    float cost = 0.1F * static_cast<float>((range.end - cut) * chunk_seconds);
    for (int i = cut - reach; i < cut + reach; ++i) {
      const Chunk& chunk = chunks[std::clamp<std::ptrdiff_t>(i, 0, std::ssize(chunks) - 1)];
      cost += chunk.voice + std::max(chunk.decibels, -50.0F) / 100;
    }
    if (cost < least) {
      least = cost;
      best = cut;
    }
  }
  return best;
}

}  // namespace vidask::models
