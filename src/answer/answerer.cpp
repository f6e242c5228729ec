#include "answer/answerer.h"

#include <algorithm>

#include "answer/evidence.h"
#include "answer/picking.h"
#include "answer/replies.h"
#include "base/error.h"
#include "base/files.h"
#include "formats/text_encoding.h"

namespace vidask::answer {
namespace {

constexpr std::size_t max_template_bytes = 1 << 20;

bool is_blank(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c <= ' '; });
}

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
  if (bytes > max_question_bytes) {
    fail(ErrorCode::usage, "the question has {} bytes; the limit is {}", bytes, max_question_bytes);
  }
}

Strategy strategy_for(const models::ChatModel& model, Strategy wanted) {
  if (wanted == Strategy::automatic) return model.image_fit() ? Strategy::frames : Strategy::standard;
  return wanted;
}

Shown every_nth_caption(const Material& material, std::size_t n) {
  Shown shown;
  for (std::size_t i = 0; i < material.captions.size(); i += n) shown.captions.push_back(i);
  return shown;
}

}  // namespace

Answerer::Answerer(Question question, AnswerOptions options)
    : question_(std::move(question)), options_(std::move(options)) {
  check(question_);
  if (!options_.prompt.empty()) {
    const std::string name = options_.prompt.string();
    std::string text = to_utf8(read_file(options_.prompt, max_template_bytes), name);
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    std::erase(text, '\r');
    users_template_.emplace(text, name);
  }
}

Answer Answerer::answer(const Material& material, models::ChatModel& model, models::TextEncoder& encoder,
                        const Observer& observer) const {
  const Strategy strategy = strategy_for(model, options_.strategy);
  std::vector<std::string> texts = {question_.text};
  texts.insert(texts.end(), question_.options.begin(), question_.options.end());
  const std::vector<models::Embedding> meanings = encoder.embed(texts);

  Shown shown;
  std::optional<TimeSpan> window;
  if (strategy == Strategy::standard) {
    shown = every_nth_caption(material, options_.caption_every);
    if (shown.captions.empty()) fail(ErrorCode::bad_input, "there is nothing to answer from: the file has no picture");
  } else {
    const Focus focus = focus_of(question_.text, meanings, material, encoder, observer);
    window = focus.window;
    shown = {pick_frames(material, focus, options_.frames), pick_speech(material, focus, options_.speech_lines)};
    if (shown.captions.empty() && shown.speech.empty()) {
      fail(ErrorCode::bad_input, "there is nothing to answer from: no picture, and no speech to show");
    }
  }

  const PromptTemplate built_in(built_in_prompt(strategy), "the built-in prompt");
  const Conversation conversation{model, users_template_ ? *users_template_ : built_in, material, shown,
                                  strategy == Strategy::standard ? "raise --caption-every, or use --strategy frames"
                                                                 : "lower --frames or --speech-lines"};
  const Response response = question_.options.empty()
                                ? write_reply(conversation, question_, options_.max_tokens, observer)
                                : choose_option(conversation, question_, options_.option_orders);
  Answer answer = response.answer;
  if (answer.cut_short) observer.warn("the answer was cut short; raise --max-tokens for the rest");

  const Support support{meanings.front(),
                        answer.choice ? meanings[1 + *answer.choice] : encoder.embed({&answer.text, 1}).front(),
                        response.frames, response.attention, window};
  answer.evidence = find_evidence(material, shown, support, options_.evidence);
  answer.strategy = strategy;
  answer.captions_shown = strategy == Strategy::standard ? std::ssize(shown.captions) : 0;
  answer.speech_lines_shown = std::ssize(shown.speech);
  return answer;
}

}  // namespace vidask::answer
