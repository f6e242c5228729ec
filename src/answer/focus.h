#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "answer/material.h"
#include "answer/time_cues.h"
#include "vidask/observer.h"

namespace vidask::answer {

// Something to look for among the passages.
struct Query {
  models::Embedding meaning;
  int offset = 0;  // 1 asks for the passage after the one that matches, and -1 for the one before.
};

// Where in a video a question's answer is likely to be.
struct Focus {
  std::vector<Query> queries;
  std::optional<TimeSpan> window;  // Nothing is picked outside it, unless nothing is inside.
  TimeCues::Lean lean = TimeCues::Lean::none;
};

// `meanings` are those of the question and of each option.
Focus focus_of(std::string_view question, const std::vector<models::Embedding>& meanings, const Material& material,
               models::TextEncoder& encoder, const Observer& observer);

}  // namespace vidask::answer
