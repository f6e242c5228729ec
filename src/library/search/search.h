#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "library/search/moments.h"
#include "timeline/context.h"

namespace vidask::library {

struct Search {
  std::string query;
  std::optional<std::set<std::int64_t>> videos;  // Nothing stands for the whole store.
  std::set<std::int64_t> left_out;
  std::size_t count = 10;
  // When not, quotation marks mean nothing, and the nearest passages are given even if they are no match.
  bool is_strict = true;
};

struct Found {
  std::vector<Hit> moments;  // Best first.
  int videos = 0;            // That were searched.
};

// By words and by meaning, within the range of the context's settings. First updates the index of any video whose
// tracks have grown.
Found search(const timeline::Context& context, const Search& request);

}  // namespace vidask::library
