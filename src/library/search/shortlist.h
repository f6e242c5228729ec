#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "library/search/query.h"
#include "store/search_tables.h"

namespace vidask::library {

// The videos to search, as runs that have no other searchable video inside them, so that each is one query.
struct Scope {
  struct Run {
    std::int64_t first = 0;
    std::int64_t last = 0;
  };

  std::vector<store::SearchState> videos;  // In order.
  std::vector<Run> runs;
};

// A passage's score is its cosine with the query and its share of the query's words, mixed in this proportion.
inline constexpr float weight_of_words = 0.35F;

struct Shortlist {
  std::vector<std::int64_t> by_meaning;  // Those that seem closest.
  std::vector<std::int64_t> with_words;  // Those that seem best among all that have any of the words.
  // Each of the query's terms' share of all its words: the rarer, the greater. The rest is that of the quoted phrases.
  std::vector<float> term_shares;
};

// Takes `size` passages with words, and several times as many by meaning, since signs give only a rough order.
// It reads one bit for each number of each vector, and a bounded part of the word index.
Shortlist shortlist(store::SearchTables& tables, const Scope& scope, const Query& query, std::span<const float> vector,
                    std::size_t size);

}  // namespace vidask::library
