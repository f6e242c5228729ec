#pragma once

#include <optional>
#include <vector>

#include "answer/desk.h"
#include "vidask/answer.h"

namespace vidask::answer {

// What an answer is compared with the passages by.
struct Support {
  models::Embedding question;
  models::Embedding answer;
  Picks frames;                    // The captions whose frames the model saw, in the prompt's order.
  std::vector<float> attention;    // For each of those frames, adding up to 1; empty if the model does not tell.
  std::optional<TimeSpan> window;  // The part of the video that the question names.
};

// At most `count` of the passages that were shown, best first. Those far behind the best are left out.
std::vector<Evidence> find_evidence(const Material& material, const Shown& shown, const Support& support,
                                    std::size_t count);

// Records what the desk's answer was shown, and finds its evidence there.
void add_evidence(Desk& desk, const Shown& shown, std::optional<TimeSpan> window = {});

}  // namespace vidask::answer
