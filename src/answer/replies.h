#pragma once

#include <string_view>
#include <vector>

#include "answer/prompt.h"
#include "vidask/observer.h"

namespace vidask::answer {

// A model, and what it is shown before a question.
struct Conversation {
  models::ChatModel& model;
  const PromptTemplate& prompt;
  const Material& material;
  const Shown& shown;
  std::string_view way_to_shorten;  // For the error when the prompt does not fit.
};

struct Response {
  Answer answer;                 // With no evidence yet.
  Picks frames;                  // The captions whose frames the prompt held, in its order.
  std::vector<float> attention;  // The share that each of them got; empty if the model does not tell.
};

// An empty or looping reply is tried again, and is never the answer.
Response write_reply(const Conversation& conversation, const Question& question, int max_tokens,
                     const Observer& observer);

// Reads the letters' probabilities with the options in up to `orders` rotations, and averages their logarithms. Small
// models favour some letters; the rotations share all of the prompt up to the options, so they cost little.
Response choose_option(const Conversation& conversation, const Question& question, std::size_t orders);

}  // namespace vidask::answer
