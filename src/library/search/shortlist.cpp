#include "library/search/shortlist.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "library/search/vector_codes.h"

namespace vidask::library {
namespace {

struct Scored {
  std::int64_t id = 0;
  float score = 0;
};

class Best {
 public:
  explicit Best(std::size_t size) : size_(size) {}

  void offer(std::int64_t id, float score) {
    if (score <= bar_) return;
    kept_.push_back({id, score});
    if (kept_.size() == 2 * size_) cut();
  }

  std::vector<std::int64_t> ids() {
    if (kept_.size() > size_) cut();
    std::vector<std::int64_t> ids(kept_.size());
    std::ranges::transform(kept_, ids.begin(), &Scored::id);
    return ids;
  }

 private:
  void cut() {
    const auto first_out = kept_.begin() + static_cast<std::ptrdiff_t>(size_);
    std::ranges::nth_element(kept_, first_out, std::greater(), &Scored::score);
    bar_ = first_out->score;
    kept_.resize(size_);
  }

  std::size_t size_;
  float bar_ = -std::numeric_limits<float>::infinity();
  std::vector<Scored> kept_;
};

// The first passages that hold some words.
struct Holders {
  std::vector<std::int64_t> ids;
  bool is_whole = true;
  float weight = 0;  // The inverse document frequency.
};

Holders holders_of(store::SearchTables& tables, const Scope& scope, std::span<const std::string> phrases,
                   std::size_t most) {
  Holders holders;
  for (const Scope::Run& run : scope.runs) tables.match(phrases, run.first, run.last, most, holders.ids);
  holders.is_whole = holders.ids.size() < most;

  // The words are taken to be as frequent in the rest of the scope as in the part that was read.
  const std::int64_t reached = holders.is_whole ? std::numeric_limits<std::int64_t>::max() : holders.ids.back() + 1;
  std::int64_t read = 0;
  for (const store::SearchState& video : scope.videos) {
    read += std::clamp<std::int64_t>(reached - store::first_passage_id(video.video), 0, video.passages);
  }
  holders.weight = std::log(2 + static_cast<float>(read) / static_cast<float>(holders.ids.size() + 1));
  return holders;
}

// Each passage once, in order, with the sum of its scores.
void add_scores(std::vector<Scored>& sums, const std::vector<std::int64_t>& ids, float score) {
  std::vector<Scored> merged;
  merged.reserve(sums.size() + ids.size());
  auto next = sums.begin();
  for (const std::int64_t id : ids) {
    while (next != sums.end() && next->id < id) merged.push_back(*next++);
    merged.push_back({id, score + (next != sums.end() && next->id == id ? (next++)->score : 0)});
  }
  merged.insert(merged.end(), next, sums.end());
  sums = std::move(merged);
}

// The passages with the quoted phrases, or else with any of the words, and their share as far as it is known. A word
// with more holders than can be read counts only together with the other such words, which is rarer.
std::vector<Scored> word_shares(store::SearchTables& tables, const Scope& scope, const Query& query,
                                std::vector<float>& term_shares) {
  constexpr std::size_t holders_to_read = 100'000;
  const std::size_t most = std::max<std::size_t>(holders_to_read / (query.terms.size() + 1), 1000);

  const Holders quoted =
      query.required.empty() ? Holders{} : holders_of(tables, scope, query.required, holders_to_read / 4);
  std::vector<Holders> terms;
  terms.reserve(query.terms.size());
  for (const std::string& term : query.terms) terms.push_back(holders_of(tables, scope, {&term, 1}, most));
  float total = quoted.weight;
  for (Holders& term : terms) {
    // A word that is nowhere, such as a mistyped one, must not outweigh those that can be found.
    if (term.ids.empty()) term.weight = std::ranges::min_element(terms, {}, &Holders::weight)->weight;
    total += term.weight;
  }

  std::vector<Scored> shares;
  std::vector<std::string> common;
  float common_share = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    term_shares.push_back(terms[i].weight / total);
    if (terms[i].is_whole || terms.size() == 1) {
      add_scores(shares, terms[i].ids, term_shares.back());
    } else {
      common.push_back(query.terms[i]);
      common_share += term_shares.back();
    }
  }
  if (!common.empty()) add_scores(shares, holders_of(tables, scope, common, most).ids, common_share);
  if (query.required.empty()) return shares;
  add_scores(shares, quoted.ids, 0);
  std::erase_if(shares, [&](const Scored& share) { return !std::ranges::binary_search(quoted.ids, share.id); });
  return shares;
}

}  // namespace

Shortlist shortlist(store::SearchTables& tables, const Scope& scope, const Query& query, std::span<const float> vector,
                    std::size_t size) {
  Shortlist list;
  const std::vector<Scored> shares = word_shares(tables, scope, query, list.term_shares);
  if (!query.required.empty() && shares.size() < size) {
    for (const Scored& share : shares) list.with_words.push_back(share.id);
    return list;
  }
  auto share = shares.begin();

  const SignScanner scanner(vector);
  Best by_meaning(4 * size);
  Best with_words(size);
  std::vector<float> cosines;
  const auto take = [&](std::int64_t video, std::string_view signs) {
    scanner.estimate(signs, cosines);
    const std::int64_t first = store::first_passage_id(video);
    for (std::int64_t i = 0; i < std::ssize(cosines); ++i) by_meaning.offer(first + i, cosines[i]);
    for (; share != shares.end() && share->id < first + std::ssize(cosines); ++share) {
      if (share->id < first) continue;
      with_words.offer(share->id, std::lerp(cosines[share->id - first], share->score, weight_of_words));
    }
  };
  for (const Scope::Run& run : scope.runs) tables.scan_signs(run.first, run.last, take);

  list.by_meaning = by_meaning.ids();
  list.with_words = with_words.ids();
  return list;
}

}  // namespace vidask::library
