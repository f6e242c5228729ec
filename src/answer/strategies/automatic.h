#pragma once

#include "answer/desk.h"
#include "answer/focus.h"

// The ways of the `auto` strategy.
namespace vidask::answer {

// What the engine has found out before it asks the model anything.
struct Search {
  Matcher matcher;
  Focus focus;
};

bool can_be_shown_frames(const Desk& desk);

// A capable model reads numbered lines, may ask for their frames, and cites them.
Task<> answer_by_citing(Desk& desk, const Search& search);

// For a small model, the engine picks what to show, corrects the choice, and finds the evidence.
Task<> answer_with_guidance(Desk& desk, const Search& search);

// These are for a small model that weighs choices. It agrees with almost anything when it is shown many
// frames, so they ask it about one moment at a time.
Task<> answer_yes_or_no(Desk& desk, const Search& search);
// A thing that the question takes for granted, if no frame has any of those. The model must see.
Task<std::optional<std::string>> missing_thing(Desk& desk, const Search& search);

}  // namespace vidask::answer
