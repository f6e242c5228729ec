#include "curate/duplicates.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "curate/signature.h"

namespace vidask::curate {
namespace {

using Hashes = std::vector<std::uint64_t>;

constexpr int bands = 8;  // Overlapping runs of 20 bits. Alike frames are likely to agree in one.
constexpr int band_bits = 20;
constexpr int distinct_bits = 10;      // Frames that differ in more show something new.
constexpr int matching_bits = 18;      // Looser, for frames that are known to be at the same time.
constexpr int most_looked_at = 24;     // Of one bucket, which a logo that many videos share would otherwise make slow.
constexpr std::size_t most_tried = 8;  // Offsets.
constexpr std::size_t least_distinct_frames = 4;

int distance(std::uint64_t a, std::uint64_t b) { return std::popcount(a ^ b); }

std::uint32_t band_of(std::uint64_t hash, int band) {
  return band << band_bits | (std::rotr(hash, 64 / bands * band) & ((1U << band_bits) - 1));
}

// A scene that stays the same counts once, so two recordings by one fixed camera are no copies.
std::vector<int> distinct_frames(const Hashes& hashes) {
  std::vector<int> frames;
  for (int i = 0; i < std::ssize(hashes); ++i) {
    const bool is_new = frames.empty() || distance(hashes[i], hashes[frames.back()]) > distinct_bits;
    if (is_new && hashes[i] != Signature::blank) frames.push_back(i);
  }
  return frames;
}

// Frames by the bands of their hashes, in chains that start with the latest.
class FrameIndex {
 public:
  struct Entry {
    std::uint64_t hash = 0;
    std::uint32_t video = 0;
    int frame = 0;
    std::array<std::uint32_t, bands> next{};
  };

  // A frame for every half second at most.
  void add(std::size_t video, const Hashes& hashes, const std::vector<int>& frames) {
    int due = 0;
    for (const int frame : frames) {
      if (frame < due) continue;
      due = frame + Signature::rate / 2;
      Entry& entry = entries_.emplace_back(hashes[frame], video, frame);
      for (int band = 0; band < bands; ++band) {
        entry.next[band] = std::exchange(heads_[band_of(entry.hash, band)], entries_.size());
      }
    }
  }

  void for_each_alike(std::uint64_t hash, const auto& visit) const {
    for (int band = 0; band < bands; ++band) {
      std::uint32_t link = heads_[band_of(hash, band)];
      for (int seen = 0; link != 0 && seen < most_looked_at; ++seen) {
        const Entry& entry = entries_[link - 1];
        if (distance(hash, entry.hash) <= distinct_bits + 2) visit(entry);
        link = entry.next[band];
      }
    }
  }

 private:
  std::vector<std::uint32_t> heads_ = std::vector<std::uint32_t>(bands << band_bits);  // Like `next`, from 1.
  std::vector<Entry> entries_;
};

struct Alignment {
  std::size_t video = 0;
  int offset = 0;

  auto operator<=>(const Alignment&) const = default;
};

std::vector<Alignment> likely_alignments(const FrameIndex& index, const Hashes& hashes) {
  std::map<Alignment, int> votes;
  for (int i = 0; i < std::ssize(hashes); ++i) {
    if (hashes[i] == Signature::blank || (i > 0 && hashes[i] == hashes[i - 1])) continue;
    index.for_each_alike(hashes[i], [&](const FrameIndex::Entry& entry) { ++votes[{entry.video, entry.frame - i}]; });
  }
  std::vector<std::pair<Alignment, int>> ranked(votes.begin(), votes.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<Alignment, int>::second);
  std::vector<Alignment> best;
  for (std::size_t i = 0; i < std::min(ranked.size(), most_tried); ++i) best.push_back(ranked[i].first);
  return best;
}

double share_in(const Hashes& original, int offset, const Hashes& hashes, const std::vector<int>& frames) {
  const auto is_there = [&](int frame) {
    for (int i = std::max(frame + offset - 1, 0); i <= frame + offset + 1 && i < std::ssize(original); ++i) {
      if (distance(hashes[frame], original[i]) <= matching_bits) return true;
    }
    return false;
  };
  return static_cast<double>(std::ranges::count_if(frames, is_there)) / static_cast<double>(frames.size());
}

}  // namespace

std::vector<std::optional<Overlap>> find_copies(std::span<const Hashes> videos, double least_share,
                                                const Observer& observer) {
  std::vector<std::optional<Overlap>> overlaps(videos.size());
  FrameIndex index;
  for (std::size_t video = 0; video < videos.size(); ++video) {
    observer.throw_if_cancelled();
    const std::vector<int> frames = distinct_frames(videos[video]);
    if (frames.size() < least_distinct_frames) continue;
    std::optional<Overlap>& best = overlaps[video];
    for (const auto& [other, offset] : likely_alignments(index, videos[video])) {
      const double share = share_in(videos[other], offset, videos[video], frames);
      if (share >= least_share && (!best || share > best->share)) best = {other, share};
    }
    if (!best) index.add(video, videos[video], frames);
  }
  return overlaps;
}

}  // namespace vidask::curate
