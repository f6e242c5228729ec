#pragma once

#include <map>
#include <string>
#include <vector>

#include "answer/material.h"
#include "library/leads.h"

namespace vidask::library {

// Excerpts of several videos, end to end on one clock, so that any strategy can read them as it reads one video.
class Reel {
 public:
  Reel();
  Reel(const Reel&) = delete;
  Reel& operator=(const Reel&) = delete;

  // Takes what lies near the lead's spans. Prompts call the video `name`.
  void add(const Lead& lead, std::string name, answer::Material whole);
  const answer::Material& material() const { return material_; }

  // Gives an answer from material() the videos' own paths and times.
  void restore(Answer& answer) const;

 private:
  struct Video {
    fs::path path;
    decltype(answer::Material::images) images;
  };
  struct Place {
    std::size_t video = 0;
    double time = 0;
  };

  Place place_of(double time) const;
  std::vector<models::EncodedImage> images_at(const std::vector<double>& times) const;

  answer::Material material_;
  std::vector<Video> videos_;
  // Frames are found by their exact times, which taking an offset away again would not give.
  std::map<double, double> own_times_;
};

}  // namespace vidask::library
