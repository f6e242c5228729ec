#include "eval/report/names.h"

#include <algorithm>
#include <map>
#include <set>

namespace vidask::eval {
namespace {

std::string last_parts(const fs::path& path, int count) {
  fs::path tail;
  for (auto part = path.end(); part != path.begin() && count-- > 0;) {
    --part;
    tail = tail.empty() ? *part : *part / tail;
  }
  return tail.string();
}

}  // namespace

std::vector<std::string> short_names(const std::vector<fs::path>& paths) {
  std::vector<fs::path> full(paths.size());
  std::ranges::transform(paths, full.begin(), [](const fs::path& path) {
    return (fs::absolute(path) / "").lexically_normal().parent_path();
  });
  const std::set<fs::path> distinct(full.begin(), full.end());
  std::vector<std::string> names(paths.size());
  for (int parts = 1; std::ranges::any_of(names, &std::string::empty); ++parts) {
    std::map<std::string, int> uses;
    for (const fs::path& path : distinct) ++uses[last_parts(path, parts)];
    for (std::size_t i = 0; i < full.size(); ++i) {
      if (names[i].empty() && uses[last_parts(full[i], parts)] == 1) names[i] = last_parts(full[i], parts);
    }
  }
  return names;
}

}  // namespace vidask::eval
