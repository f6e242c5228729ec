#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "vidask/options.h"
#include "vidask/results.h"

namespace vidask {

inline constexpr std::size_t max_query_bytes = 2000;

struct SearchOptions {
  Settings timeline;  // For what must be indexed first.
  int limit = 10;
};

struct SearchResult {
  std::vector<Evidence> results;  // Best first, each with its path.
  int videos = 0;                 // That were searched.
  std::vector<Outcome> problems;  // The files that could not be indexed, or only in part.
};

struct ClipOptions {
  std::filesystem::path folder;  // Empty for no clips.
};

// Those of indexing too.
OptionTable search_options(SearchOptions& options);
OptionTable clip_options(ClipOptions& options);

std::string to_json(const SearchResult& result);
std::string to_csv(const SearchResult& result);

}  // namespace vidask
