#pragma once

#include <string>
#include <vector>

#include "answer/desk.h"

namespace vidask::answer {

// The replies, in order, each recorded under `purpose`. An empty or looping one is tried again with other sampling,
// and is never given.
Task<std::vector<models::Reply>> write_all(Desk& desk, std::vector<models::ChatRequest> requests, std::string purpose,
                                           TextSink sink = {});
Task<models::Reply> write(Desk& desk, const Script& script, int max_tokens, std::string purpose);

// At the options' temperature and seed.
models::ChatRequest writing_settings(const Desk& desk, int max_tokens);
// For the request that gives the answer. A model that weighs choices is held to the options' letters.
models::ChatRequest answering_settings(const Desk& desk);

// For a model that weighs choices, a request for each rotation of the options that AnswerOptions::option_orders asks
// for. Small models favour some letters, and rotations share the prompt up to the options, so they cost little.
std::vector<models::ChatRequest> rotations(Desk& desk, const Script& script);
// Each option's mean log-probability over the replies to those.
std::vector<double> mean_over_rotations(std::span<const models::Reply> replies);

// Each of these sets the desk's answer: from scores like those above, from a reply, and by asking for one.
void take_likeliest(Desk& desk, std::vector<double> log_probabilities);
void take_reply(Desk& desk, const models::Reply& reply);
Task<> conclude(Desk& desk, const Script& script);

// The script after the model has said `reply` and the user has answered with the template `prompt`.
Script continued(const Desk& desk, Script script, const std::string& reply, const Script& prompt);

}  // namespace vidask::answer
