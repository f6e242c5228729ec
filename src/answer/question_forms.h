#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vidask/answer.h"

// Kinds of English question that a small model cannot be left to answer by itself.
namespace vidask::answer {

// Its options are "Yes" and "No", or it has none and reads like "Is there a dog?".
bool is_yes_or_no(const Question& question);
// Of such a question: the place of "Yes" among its options, or 0.
int place_of_yes(const Question& question);
// "Is he always smiling?" is not settled by one frame.
bool asks_about_every_moment(const Question& question);

// "Which of these is never shown?"
bool asks_for_the_absent(const Question& question);

// The steps of each option, where the options are orders of events. Otherwise empty.
std::vector<std::vector<std::string>> steps_of_options(const Question& question);

// The first things that the question takes to be in the picture: "old man" in "What is the old man holding?".
std::vector<std::string> things_presumed(const Question& question);

}  // namespace vidask::answer
