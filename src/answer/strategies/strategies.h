#pragma once

#include <vector>

#include "answer/desk.h"
#include "answer/focus.h"

namespace vidask::answer {

// Each fills in the desk's answer. They differ in what the model is shown.
Task<> answer_automatically(Desk& desk);
Task<> answer_from_frames(Desk& desk);
Task<> answer_from_captions(Desk& desk);
Task<> answer_blind(Desk& desk);
Task<> answer_from_file(Desk& desk);

// Sets the span of the desk's answer, unless the model names none that it was shown.
Task<> ground(Desk& desk);

// The lines of speech that AnswerOptions::transcript asks for beside these captions' frames.
Picks transcript_for(const Desk& desk, const Picks& captions);
// The same, but by default the `count` lines that bear most on the question.
Picks speech_for(const Desk& desk, std::span<const Line> lines, const Focus& focus, const Picks& captions,
                 std::size_t count);
// All of a material whose frames were chosen ahead of the question.
Script bare_frames_script(Desk& desk);
// The passages as lines of text, in order of time.
std::vector<Segment> notes_of(const Material& material, const Shown& shown);
// The captions as an example shows them: summarised if the strategy does that, or they take over `room` tokens.
Task<std::vector<Segment>> notes_within(Desk& desk, int room);

// How the model is led from what it is shown to an answer: at once, or by reasoning that a strategy or hints ask for.
bool reasons_itself(Strategy strategy);
Script with_method(const Desk& desk, Script script);
// The tokens that all later turns may add to the first message.
int room_to_reply(const Desk& desk);
Task<> reason(Desk& desk, Script script);

}  // namespace vidask::answer
