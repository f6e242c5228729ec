#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "answer/exchange.h"
#include "answer/prompt.h"
#include "vidask/observer.h"

namespace vidask::answer {

struct Models {
  models::ChatModel& chat;
  std::function<models::TextEncoder&()> encoder;  // Called only when there is text to compare.
  Observer observer;
};

// The service found a prompt too long that our own count had passed.
struct Overflow : Error {
  Overflow(const std::string& problem, int counted) : Error(ErrorCode::limit, problem), tokens(counted) {}

  int tokens;  // Of the prompt and its reply, by our count.
};

struct Refusal : Error {
  using Error::Error;
};

// Throws ErrorCode::usage for a model that reads only text.
void require_sight(const models::ChatModel& model);

// One question on its way to an answer: what a strategy works with.
struct Desk {
  Exchange& exchange;
  const Models& models;
  const Prompts& prompts;
  const AnswerOptions& options;
  const Question& question;
  const Material& material;
  std::span<const SolvedExample> examples;
  TextSink on_text;  // For the words of the final answer.

  int context_tokens = models.chat.context_tokens();
  std::string_view way_to_shorten = "raise --context";  // For the error when a prompt does not fit.
  Answer answer;
  int longest_request = 0;       // In tokens, with its reply.
  Picks frames_seen;             // The captions whose frames the latest request held, in its order.
  std::vector<float> attention;  // The share that the answer paid to each of them; empty if the model does not tell.

  void note_frames_seen(Picks captions);
  // The tokens by which the script and a reply would overrun the context. Zero or less when they fit.
  int excess(const Script& script, int reply_tokens) const;
  // Throws unless the model can take the script in one request. Fetches no frame.
  void check(const Script& script, int reply_tokens) const;
  // `settings` with the script as its messages. Frames are fetched only once it is sure to fit.
  models::ChatRequest request(const Script& script, models::ChatRequest settings);
  models::ChatRequest request(const Script& script, const Question& reworded, models::ChatRequest settings);
  // For a check on the side, whose frames are not recorded as those that the answer saw.
  models::ChatRequest aside(const Script& script, const Question& reworded, models::ChatRequest settings);

  // Counts the tokens. Throws Overflow, Refusal or ErrorCode::network if a request was not served.
  Task<std::vector<models::Reply>> ask(std::vector<models::ChatRequest> requests, TextSink sink = {});
};

}  // namespace vidask::answer
