#pragma once

#include "media/frame.h"
#include "media/thumbnail.h"

namespace vidask::timeline {

// A frame, with the measures of it that planning needs. Levels are those of 8-bit video.
struct Glimpse {
  Glimpse(media::Frame whole, const media::Thumbnail& small);

  // Black or white all over, as at the bottom of a fade.
  bool is_blank() const;

  media::Frame frame;
  media::Thumbnail thumbnail;
  float brightness = 0;
  float contrast = 0;  // The mean distance of a cell's brightness from the frame's.
  float detail = 0;    // The mean step between neighbouring cells. Fades, dissolves and motion blur all lower it.
};

// The mean difference between cells, in brightness and colour.
float difference(const media::Thumbnail& a, const media::Thumbnail& b);

// The same for the one cell that differs most.
int largest_difference(const media::Thumbnail& a, const media::Thumbnail& b);

// The difference that a shift by one cell cannot explain.
float difference_beyond_motion(const media::Thumbnail& a, const media::Thumbnail& b);

// 0 when the pattern of `middle` is an even mix of the other two, and 1 when it is one of them.
float distance_from_mix(const media::Thumbnail& a, const media::Thumbnail& middle, const media::Thumbnail& b);

// Of the patterns of brightness: 1 for the same scene in any light, near 0 for unrelated ones.
float correlation(const media::Thumbnail& a, const media::Thumbnail& b);

// How many times stronger the pattern of `b` is than that of `a`.
float gain(const media::Thumbnail& a, const media::Thumbnail& b);

// Puts a difference on a scale that suits dark and bright footage alike: unrelated pictures come to about 0.5.
inline float relative(float levels, float contrast_a, float contrast_b) {
  constexpr float contrast_of_noise = 8;
  return levels / (contrast_a + contrast_b + contrast_of_noise);
}

}  // namespace vidask::timeline
