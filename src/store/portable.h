#pragma once

#include <string>
#include <vector>

#include "store/store.h"

namespace vidask::store {

// A track and its rows, with no id of any store.
struct PortableTrack {
  struct Caption {
    std::vector<double> frames;
    std::string text;
  };
  struct Image {
    double time = 0;
    std::string bytes;
  };

  std::string kind;
  std::string recipe;
  Track state;
  std::vector<TimeSpan> damage;
  // These two are in order, and reach `state.until`.
  std::vector<Segment> segments;
  std::vector<Moment> moments;
  // Each of these stands alone, under its key.
  std::vector<Caption> captions;
  std::vector<KeyedVector> vectors;
  std::vector<Image> images;
};

// What a store knows of one video, less what it can derive: the search index.
struct PortableTimeline {
  // With its stamp, a store that sees the very same file need not read it.
  struct File {
    std::string path;
    std::string stamp;
  };

  std::string hash;
  std::string path;
  Description description;
  std::vector<File> files;
  std::vector<PortableTrack> tracks;
};

}  // namespace vidask::store
