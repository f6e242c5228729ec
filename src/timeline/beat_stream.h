#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "timeline/pass.h"
#include "timeline/plan/beat_splitter.h"

namespace vidask::timeline {

// A video's beats within `span`, to which the first and the last are cut.
class BeatStream {
 public:
  BeatStream(const Context& context, const Video& video, TimeSpan span, std::vector<store::Track> tracks,
             const std::string& verb);

  std::optional<Beat> next();
  // Only once next() has returned nothing.
  const media::Coverage& coverage() const { return pass_.coverage(); }

 private:
  TimeSpan span_;
  BeatSplitter splitter_;
  std::deque<Beat> ready_;
  bool ended_ = false;
  Pass<std::vector<Beat>> pass_;
};

}  // namespace vidask::timeline
