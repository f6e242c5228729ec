#include "answer/replies.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "answer/reply_parser.h"
#include "base/error.h"

namespace vidask::answer {
namespace {

using models::ChatRequest;
using models::Reply;

bool weighs_options(const Desk& desk) {
  return !desk.question.options.empty() && desk.models.chat.abilities().weighs_choices;
}

std::size_t option_orders(const AnswerOptions& options) {
  if (options.option_orders > 0) return options.option_orders;
  return options.strategy == Strategy::automatic ? AnswerOptions().option_orders : 1;
}

std::vector<double> softmax(std::vector<double> values) {
  const double highest = std::ranges::max(values);
  for (double& value : values) value = std::exp(value - highest);
  const double sum = std::reduce(values.begin(), values.end());
  for (double& value : values) value /= sum;
  return values;
}

}  // namespace

Task<std::vector<Reply>> write_all(Desk& desk, std::vector<ChatRequest> requests, std::string purpose, TextSink sink) {
  std::vector<Reply> replies(requests.size());
  Picks open(requests.size());
  std::iota(open.begin(), open.end(), 0);
  for (int attempt = 0; !open.empty(); ++attempt) {
    if (attempt == 3) fail(ErrorCode::bad_input, "in three tries the model gave no reply, or only repeated itself");
    std::vector<ChatRequest> batch;
    for (const std::size_t i : open) {
      models::Sampling& sampling = batch.emplace_back(requests[i]).sampling;
      if (attempt == 0) continue;
      sampling.temperature = std::max(sampling.temperature, attempt == 1 ? 0.7F : 1.0F);
      sampling.seed += attempt << 20;
    }
    std::vector<Reply> given = co_await desk.ask(std::move(batch), sink);
    for (std::size_t i = 0; i < open.size(); ++i) replies[open[i]] = std::move(given[i]);
    std::erase_if(open,
                  [&](std::size_t i) { return !replies[i].text.empty() && replies[i].finish != Reply::Finish::loop; });
  }
  for (const Reply& reply : replies) {
    desk.answer.replies.push_back({purpose, reply.text, reply.finish == Reply::Finish::length});
  }
  co_return replies;
}

Task<Reply> write(Desk& desk, const Script& script, int max_tokens, std::string purpose) {
  std::vector requests(1, desk.request(script, writing_settings(desk, max_tokens)));
  std::vector<Reply> replies = co_await write_all(desk, std::move(requests), std::move(purpose));
  co_return std::move(replies.front());
}

ChatRequest writing_settings(const Desk& desk, int max_tokens) {
  return {.max_tokens = max_tokens,
          .sampling = {.temperature = static_cast<float>(desk.options.temperature),
                       .seed = static_cast<std::uint64_t>(desk.options.seed) << 32}};
}

ChatRequest answering_settings(const Desk& desk) {
  if (!weighs_options(desk)) return writing_settings(desk, desk.options.max_tokens);
  ChatRequest letters{.reply_prefix = "Answer:", .max_tokens = 1};
  for (std::size_t i = 0; i < desk.question.options.size(); ++i) {
    letters.choices.push_back({' ', static_cast<char>('A' + i)});
  }
  return letters;
}

std::vector<ChatRequest> rotations(Desk& desk, const Script& script) {
  const std::size_t count = desk.question.options.size();
  // What the model has said so far may name letters, so then they cannot move.
  const std::size_t orders = script.turns.empty() ? std::min(option_orders(desk.options), count) : 1;
  std::vector<ChatRequest> requests;
  for (std::size_t order = 0; order < orders; ++order) {
    Question rotated = desk.question;
    std::ranges::rotate(rotated.options, rotated.options.begin() + order * count / orders);
    requests.push_back(desk.request(script, rotated, answering_settings(desk)));
  }
  return requests;
}

std::vector<double> mean_over_rotations(std::span<const Reply> replies) {
  const std::size_t orders = replies.size();
  const std::size_t count = replies.front().choice_log_probabilities.size();
  std::vector<double> means(count);
  for (std::size_t order = 0; order < orders; ++order) {
    for (std::size_t letter = 0; letter < count; ++letter) {
      means[(letter + order * count / orders) % count] += replies[order].choice_log_probabilities.at(letter) / orders;
    }
  }
  return means;
}

void take_likeliest(Desk& desk, std::vector<double> log_probabilities) {
  Answer& answer = desk.answer;
  const int choice = std::ranges::max_element(log_probabilities) - log_probabilities.begin();
  answer.reading = Answer::Reading::answered;
  answer.choice = choice;
  answer.text = desk.question.options[choice];
  answer.reply = std::string(1, static_cast<char>('A' + choice));
  answer.option_probabilities = softmax(std::move(log_probabilities));
}

void take_reply(Desk& desk, const Reply& reply) {
  Answer& answer = desk.answer;
  answer.reply = reply.text;
  answer.text = without_reasoning(reply.text);
  answer.cut_short = reply.finish == Reply::Finish::length;
  desk.attention = reply.image_weights;
  if (desk.question.options.empty()) return;

  const ParsedChoice parsed = parse_choice(reply.text, desk.question.options);
  answer.choice = parsed.choice;
  if (parsed.choice) answer.text = desk.question.options[*parsed.choice];
  answer.cut_short &= !parsed.choice;
  answer.reading = parsed.choice                                ? Answer::Reading::answered
                   : parsed.kind == ParsedChoice::Kind::refused ? Answer::Reading::refused
                                                                : Answer::Reading::unparsed;
}

Task<> conclude(Desk& desk, const Script& script) {
  if (weighs_options(desk)) {
    const std::vector<Reply> replies = co_await desk.ask(rotations(desk, script));
    take_likeliest(desk, mean_over_rotations(replies));
    co_return {};
  }
  ChatRequest settings = answering_settings(desk);
  // Only for words: a letter's attention follows the images' places in the prompt, and not what they show.
  settings.weigh_images = desk.question.options.empty();
  const TextSink sink = desk.question.options.empty() ? desk.on_text : nullptr;
  std::vector requests(1, desk.request(script, std::move(settings)));
  const std::vector<Reply> replies = co_await write_all(desk, std::move(requests), "answer", sink);
  take_reply(desk, replies.front());
  co_return {};
}

Script continued(const Desk& desk, Script script, const std::string& reply, const Script& prompt) {
  script.turns.push_back({models::Message::Role::assistant, {reply}});
  script.turns.push_back(desk.prompts.fill(prompt, desk.material, desk.question).message);
  return script;
}

}  // namespace vidask::answer
