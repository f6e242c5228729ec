#include "answer/lines.h"

#include <algorithm>

namespace vidask::answer {

std::vector<Line> lines_of(const Material& material) {
  std::vector<Line> lines;
  const auto add = [&](Evidence::Source source, const std::vector<Passage>& track) {
    for (std::size_t i = 0; i < track.size(); ++i) lines.push_back({source, i, &track[i]});
  };
  add(Evidence::Source::caption, material.captions);
  add(Evidence::Source::screen_text, material.screen_text);
  add(Evidence::Source::speech, material.speech);
  std::ranges::stable_sort(lines, {}, [](const Line& line) { return line.passage->span.start; });
  return lines;
}

}  // namespace vidask::answer
