#include "answer/answerer.h"

#include <algorithm>

#include "answer/gather.h"
#include "answer/strategies/strategies.h"
#include "base/error.h"
#include "timeline/fail_alone.h"
#include "timeline/model_shelf.h"

namespace vidask::answer {
namespace {

bool is_blank(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c <= ' '; });
}

bool reads_all_captions(Strategy strategy) {
  using enum Strategy;
  return strategy != automatic && strategy != frames && strategy != blind && strategy != video;
}

Task<> run_strategy(Desk& desk) {
  switch (desk.options.strategy) {
    case Strategy::automatic:
      return answer_automatically(desk);
    case Strategy::frames:
      return answer_from_frames(desk);
    case Strategy::blind:
      return answer_blind(desk);
    case Strategy::video:
      return answer_from_file(desk);
    default:
      return answer_from_captions(desk);
  }
}

// A service may hold less than it was thought to. A strategy that can say the same in less then starts again.
Task<> answer_within_context(Desk& desk) {
  const Strategy strategy = desk.options.strategy;
  for (int tries_left = strategy == Strategy::automatic || reads_all_captions(strategy) ? 5 : 0;; --tries_left) {
    try {
      co_return co_await run_strategy(desk);
    } catch (const Overflow& overflow) {
      if (tries_left == 0) throw;
      desk.context_tokens = std::min(desk.models.chat.context_tokens(), overflow.tokens * 2 / 3);
      desk.answer = {.prompt_tokens = desk.answer.prompt_tokens, .reply_tokens = desk.answer.reply_tokens};
    }
  }
}

}  // namespace

void check(const Question& question) {
  if (is_blank(question.text)) fail(ErrorCode::usage, "the question is empty");
  if (question.options.size() == 1 || question.options.size() > max_choices) {
    fail(ErrorCode::usage, "a question takes from 2 to {} options, or none; this one has {}", max_choices,
         question.options.size());
  }
  std::size_t bytes = question.text.size();
  for (const std::string& option : question.options) {
    if (is_blank(option)) fail(ErrorCode::usage, "an option is empty");
    bytes += option.size();
  }
  for (const std::string& hint : question.hints) bytes += hint.size();
  if (bytes > max_question_bytes) {
    fail(ErrorCode::usage, "the question has {} bytes; the limit is {}", bytes, max_question_bytes);
  }
}

Answerer::Answerer(AnswerOptions options) : options_(std::move(options)), prompts_(options_.prompt) {
  const Strategy strategy = options_.strategy;
  if ((options_.shots > 0 || !options_.examples.empty()) && !reads_all_captions(strategy) &&
      strategy != Strategy::blind) {
    fail(ErrorCode::usage, "examples go with a strategy that reads captions, such as --strategy standard, or blind");
  }
  if (options_.hints != AnswerOptions::Hints::off && (strategy == Strategy::automatic || reasons_itself(strategy))) {
    fail(ErrorCode::usage, "--hints goes with --strategy frames, standard, summary, blind or video");
  }
  if (options_.ground && strategy == Strategy::blind) {
    fail(ErrorCode::usage, "--strategy blind has nothing to ground an answer in");
  }
}

void Answerer::check_model(const models::ChatModel& model) const {
  if (options_.strategy == Strategy::frames) require_sight(model);
  if (options_.strategy == Strategy::video && !model.abilities().takes_video) {
    fail(ErrorCode::usage, "the model cannot be sent a video file, as a gemini: model can; use --strategy frames");
  }
}

void Answerer::check_fit(const Question& question, const Material& material, const Models& models) const {
  if (!needs_of(options_).bare_frames) return;
  Exchange exchange(models.chat);
  Desk desk{exchange, models, prompts_, options_, question, material};
  desk.check(with_method(desk, bare_frames_script(desk)), room_to_reply(desk));
}

void Answerer::show_examples(const std::vector<Example>& examples, const Models& models) {
  examples_.assign(examples.size(), {});
  Exchange exchange(models.chat);
  std::size_t started = 0;
  exchange.run([&]() -> std::optional<Task<>> {
    if (started == examples.size()) return std::nullopt;
    const std::size_t i = started++;
    // Between them they get half of the context.
    return solve(examples[i], examples_[i], exchange, models, models.chat.context_tokens() / 2 / std::ssize(examples));
  });
}

Task<> Answerer::solve(const Example& example, SolvedExample& solved, Exchange& exchange, const Models& models,
                       int room) const {
  check(example.question);
  solved = {example.question,
            example.choice ? std::string(1, static_cast<char>('A' + *example.choice)) : example.answer};
  if (options_.strategy == Strategy::blind) co_return {};
  Desk desk{exchange, models, prompts_, options_, example.question, *example.material};
  solved.notes = co_await notes_within(desk, room);
  co_return {};
}

Task<> Answerer::answer(AnswerJob job, Exchange& exchange, const Models& models) const {
  Desk desk{exchange, models, prompts_, options_, job.question, *job.material, examples_, job.on_text};
  bool is_sound = false;
  try {
    check(job.question);
    is_sound = true;
    co_await answer_within_context(desk);
    if (options_.ground && options_.strategy != Strategy::video) co_await ground(desk);
  } catch (const Refusal& refusal) {
    if (desk.answer.reply.empty()) {
      desk.answer.reading = Answer::Reading::refused;
      desk.answer.text = refusal.what();
    }
  } catch (const Error& error) {
    if (timeline::stops_batch(error) || (is_sound && error.code() == ErrorCode::usage)) throw;
    job.on_failure(error);
    co_return {};
  }
  desk.answer.strategy = options_.strategy;
  job.on_answer(std::move(desk.answer));
  co_return {};
}

void Answerer::answer_all(const std::function<std::optional<AnswerJob>()>& next, const Models& models) const {
  check_model(models.chat);
  Exchange exchange(models.chat);
  exchange.run([&]() -> std::optional<Task<>> {
    std::optional<AnswerJob> job = next();
    if (!job) return std::nullopt;
    return answer(*std::move(job), exchange, models);
  });
}

Answer Answerer::answer_one(const Question& question, const Material& material, const Models& models,
                            TextSink on_text) const {
  Answer result;
  std::optional<AnswerJob> job = AnswerJob{question,
                                           {std::shared_ptr<void>(), &material},
                                           [&](Answer given) { result = std::move(given); },
                                           [](const Error& error) { throw error; },
                                           std::move(on_text)};
  answer_all([&] { return std::exchange(job, std::nullopt); }, models);
  if (result.cut_short) models.observer.warn("the answer was cut short; raise --max-tokens for the rest");
  return result;
}

}  // namespace vidask::answer
