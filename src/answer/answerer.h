#pragma once

#include <optional>

#include "answer/material.h"
#include "answer/prompt.h"
#include "vidask/answer.h"
#include "vidask/observer.h"

namespace vidask::answer {

// A question with the way to answer it. Making one checks both, so a mistake is found before any long work.
class Answerer {
 public:
  Answerer(Question question, AnswerOptions options);

  // When not, the material needs none, which saves transcribing.
  bool may_use_speech() const { return options_.strategy != Strategy::standard && options_.speech_lines > 0; }

  Answer answer(const Material& material, models::ChatModel& model, models::TextEncoder& encoder,
                const Observer& observer) const;

 private:
  Question question_;
  AnswerOptions options_;
  std::optional<PromptTemplate> users_template_;
};

}  // namespace vidask::answer
