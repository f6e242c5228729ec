#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "timeline/video.h"
#include "vidask/engine.h"

namespace vidask::api {

// Records which videos are indexed in full under the context's settings, so that a search of a large folder need not
// go through their tracks to find that out.
class IndexMarks {
 public:
  explicit IndexMarks(const timeline::Context& context);

  void set(const timeline::Video& video);
  bool has(const timeline::Video& video);

 private:
  const std::string& mark_in(const fs::path& folder);

  store::Store& store_;
  std::string settings_;
  std::map<fs::path, std::string> marks_;  // By folder.
};

// The last step of indexing, so that the first question or search is as quick as the second.
void make_searchable(const timeline::Context& context, const timeline::Video& video, bool is_whole, IndexMarks& marks);

// The videos that some paths stand for.
struct Collection {
  std::map<std::int64_t, fs::path> paths;  // By their ids in the store.
  std::vector<Outcome> problems;
  Usage usage;  // Of indexing.

  std::set<std::int64_t> ids() const;
};

// Indexes what is missing.
Collection collect(Engine& engine, const timeline::Context& context, const std::vector<fs::path>& paths);

}  // namespace vidask::api
