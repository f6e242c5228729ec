#pragma once

#include <optional>
#include <vector>

#include "answer/material.h"
#include "answer/time_cues.h"

namespace vidask::answer {

struct Focus {
  std::vector<models::Embedding> queries;  // The question, then each option.
  std::optional<TimeSpan> window;          // Nothing is picked outside it, unless nothing is inside.
  TimeCues::Lean lean = TimeCues::Lean::none;
};

// At most `count` captions whose frames are worth showing: half match the queries, in their own words or in what is
// said during them, and the rest are spread over the window.
Picks pick_frames(const Material& material, const Focus& focus, std::size_t count);

// At most `count` lines of speech, chosen in the same way.
Picks pick_speech(const Material& material, const Focus& focus, std::size_t count);

// The stretch on the landmark's side of the caption at `place`.
TimeSpan window_beside(const Material& material, std::size_t place, const Landmark& landmark);

}  // namespace vidask::answer
