#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "answer/desk.h"
#include "vidask/answer.h"

namespace vidask::answer {

// Throws ErrorCode::usage for a question that makes no sense, or is past the limits.
void check(const Question& question);

// A solved question for few-shot prompts.
struct Example {
  Question question;
  std::optional<int> choice;  // The right option.
  std::string answer;         // The right words, where there are no options.
  std::shared_ptr<const Material> material;
};

struct AnswerJob {
  Question question;
  std::shared_ptr<const Material> material;
  std::function<void(Answer)> on_answer;
  std::function<void(const Error&)> on_failure;  // For a failure that concerns this question alone.
  TextSink on_text;                              // If set, gets a free-form answer as it is written.
};

// A way to answer. Making one checks the options, so a mistake is found before any long work.
class Answerer {
 public:
  explicit Answerer(AnswerOptions options);

  const AnswerOptions& options() const { return options_; }
  const PromptTexts& prompts() const { return prompts_.texts(); }

  // Throws if the model lacks what the strategy needs, such as sight.
  void check_model(const models::ChatModel& model) const;
  // Throws if frames that were chosen ahead of the question cannot go in one request. Runs nothing.
  void check_fit(const Question& question, const Material& material, const Models& models) const;

  // Every later prompt shows these first. They are summarised now, once, if the strategy or the context calls for it.
  void show_examples(const std::vector<Example>& examples, const Models& models);

  // Keeps as many questions in flight as the model has room for, so `next` is called ahead of the answers, and they
  // come in any order. All callbacks but on_text run on this thread. Wrong usage, cancellation and a model that cannot
  // be had throw.
  void answer_all(const std::function<std::optional<AnswerJob>()>& next, const Models& models) const;
  Answer answer_one(const Question& question, const Material& material, const Models& models,
                    TextSink on_text = {}) const;

 private:
  Task<> answer(AnswerJob job, Exchange& exchange, const Models& models) const;
  Task<> solve(const Example& example, SolvedExample& solved, Exchange& exchange, const Models& models, int room) const;

  AnswerOptions options_;
  Prompts prompts_;
  std::vector<SolvedExample> examples_;
};

}  // namespace vidask::answer
