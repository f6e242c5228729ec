#pragma once

#include <vector>

#include "answer/desk.h"
#include "answer/matcher.h"
#include "answer/time_cues.h"

namespace vidask::answer {

// A line that the model was given, and that may show the answer.
struct Clue {
  Line line;
  double score = 0;
  bool is_frame = false;  // The model saw the picture, and not only its caption.
};

// The shown lines, best first, by how they match the question and the desk's answer, and by the attention that the
// answer paid to each frame.
std::vector<Clue> find_clues(const Desk& desk, const Matcher& matcher, const Shown& shown, const TimeCues& cues);

// The shown line that fits best, if any is shown.
std::optional<Clue> best_shown(const Desk& desk, const Matcher& matcher, const Shown& shown, const Matches& matches);

// Shows a model that weighs choices each of the best few frames alone, and ranks them again by how likely it then
// finds the answer.
Task<> check_frames(Desk& desk, std::vector<Clue>& clues);

// For a request that has the model give `answer` in its own voice, to learn where it looks and how likely it finds it.
models::ChatRequest restating(const std::string& answer);

// Records what the desk's answer was shown, and its first clues as evidence. Those far behind the best are left out.
void give_evidence(Desk& desk, const Shown& shown, const std::vector<Clue>& clues);

// find_clues and give_evidence, for a strategy with no use for the steps between.
void add_evidence(Desk& desk, const Shown& shown, const TimeCues& cues = {});

}  // namespace vidask::answer
