#pragma once

#include <vector>

#include "answer/matcher.h"
#include "answer/time_cues.h"
#include "vidask/observer.h"

namespace vidask::answer {

// Where in a video a question's answer is likely to be.
struct Focus {
  std::vector<Matches> queries;  // What to look for. The question itself comes first.
  // Nothing is picked outside its window, unless nothing is inside. A landmark that was found has become the window.
  TimeCues cues;
  bool is_past_the_end = false;  // The question names a time that the video does not have.
};

Focus focus_of(const Question& question, const Matcher& matcher, const Material& material, const Observer& observer);

}  // namespace vidask::answer
