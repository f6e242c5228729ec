#include <algorithm>

#include "answer/replies.h"
#include "answer/reply_parser.h"
#include "answer/strategies/strategies.h"
#include "base/text.h"

namespace vidask::answer {
namespace {

using Hints = AnswerOptions::Hints;
using models::ChatRequest;
using models::Reply;

constexpr float voting_temperature = 0.7F;

bool takes_turns(const Desk& desk) { return desk.options.hints == Hints::turns && !desk.question.hints.empty(); }

bool is_direct(const Desk& desk) { return desk.options.hints == Hints::off && !reasons_itself(desk.options.strategy); }

Script asked_to_conclude(const Desk& desk, const Script& script, const Reply& reasoning) {
  return continued(desk, script, without_reasoning(reasoning.text), {"conclude"});
}

Task<> follow_hints(Desk& desk, Script script) {
  const std::vector<std::string>& hints = desk.question.hints;
  for (std::size_t next = 1; next <= hints.size(); ++next) {
    const Reply reply = co_await write(desk, script, desk.options.max_tokens, "hint");
    script = next == hints.size()
                 ? asked_to_conclude(desk, script, reply)
                 : continued(desk, script, without_reasoning(reply.text), {"next_hint", {}, {{"hint", hints[next]}}});
  }
  co_return co_await conclude(desk, script);
}

// What an answer is counted under in a vote. Empty for one that names no option.
std::string ballot_of(const Answer& answer) {
  if (answer.choice) return std::to_string(*answer.choice);
  if (answer.reading != Answer::Reading::answered) return {};
  std::string words = lower_case(answer.text);
  words.erase(words.find_last_not_of(".!") + 1);
  return words;
}

// A tie goes to the earliest sample.
void take_majority(Desk& desk, const std::vector<Reply>& decisions) {
  std::vector<std::string> ballots;
  for (const Reply& decision : decisions) {
    take_reply(desk, decision);
    ballots.push_back(ballot_of(desk.answer));
  }
  const auto votes = [&](const std::string& ballot) {
    return ballot.empty() ? 0 : std::ranges::count(ballots, ballot);
  };
  take_reply(desk, decisions[std::ranges::max_element(ballots, {}, votes) - ballots.begin()]);
  if (!desk.answer.choice) return;
  const double cast = std::ssize(ballots) - std::ranges::count(ballots, "");
  for (std::size_t option = 0; option < desk.question.options.size(); ++option) {
    desk.answer.option_probabilities.push_back(votes(std::to_string(option)) / cast);
  }
}

Task<> vote(Desk& desk, const Script& script) {
  ChatRequest first = desk.request(script, writing_settings(desk, desk.options.reasoning_tokens));
  if (first.sampling.temperature == 0) first.sampling.temperature = voting_temperature;
  std::vector requests(desk.options.samples, first);
  for (std::size_t i = 0; i < requests.size(); ++i) requests[i].sampling.seed += i;
  const std::vector<Reply> chains = co_await write_all(desk, std::move(requests), "reasoning");

  std::vector<ChatRequest> follow_ups;
  follow_ups.reserve(chains.size());
  for (const Reply& chain : chains) {
    follow_ups.push_back(desk.request(asked_to_conclude(desk, script, chain), answering_settings(desk)));
  }
  take_majority(desk, co_await write_all(desk, std::move(follow_ups), "answer"));
  co_return {};
}

}  // namespace

bool reasons_itself(Strategy strategy) {
  return strategy == Strategy::cot || strategy == Strategy::plan_and_solve || strategy == Strategy::self_consistency;
}

Script with_method(const Desk& desk, Script script) {
  const Strategy strategy = desk.options.strategy;
  if (takes_turns(desk)) {
    script.values.insert({{"method", "hint"}, {"hint", desk.question.hints.front()}});
  } else if (!is_direct(desk)) {
    script.values["method"] = strategy == Strategy::plan_and_solve ? "plan"
                              : reasons_itself(strategy)           ? "cot"
                                                                   : "hints";
  }
  return script;
}

int room_to_reply(const Desk& desk) {
  const AnswerOptions& options = desk.options;
  const int last_reply = answering_settings(desk).max_tokens;
  if (is_direct(desk)) return last_reply;

  // A reply may take more tokens when it is read back than it did to write.
  const auto with_margin = [](int tokens) { return tokens + tokens / 8 + 16; };
  const auto tokens_of = [&](const Script& turn) { return desk.excess(turn, desk.context_tokens); };
  int room = last_reply + tokens_of({"conclude"});
  if (!takes_turns(desk)) return room + with_margin(options.reasoning_tokens);
  for (const std::string& hint : desk.question.hints) {
    room += tokens_of({"next_hint", {}, {{"hint", hint}}}) + with_margin(options.max_tokens);
  }
  return room;
}

Task<> reason(Desk& desk, Script script) {
  script = with_method(desk, std::move(script));
  desk.check(script, room_to_reply(desk));
  if (is_direct(desk)) co_return co_await conclude(desk, script);
  if (takes_turns(desk)) co_return co_await follow_hints(desk, script);
  if (desk.options.strategy == Strategy::self_consistency) co_return co_await vote(desk, script);

  const Reply reasoning = co_await write(desk, script, desk.options.reasoning_tokens, "reasoning");
  const bool is_one_turn = desk.options.hints != Hints::off && !desk.question.options.empty();
  if (is_one_turn) take_reply(desk, reasoning);
  // A local model can always be held to a letter.
  if (is_one_turn && (desk.answer.choice || !desk.models.chat.abilities().weighs_choices)) co_return {};
  desk.answer.cut_short = false;
  const Script last = asked_to_conclude(desk, script, reasoning);
  co_return co_await conclude(desk, last);
}

}  // namespace vidask::answer
