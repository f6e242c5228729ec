#include "answer/answerer.h"

#include <algorithm>
#include <cmath>

#include "answer/evidence.h"
#include "answer/picking.h"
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

Focus focus_of(const Question& question, std::vector<models::Embedding> queries, const Material& material,
               models::TextEncoder& encoder, const Observer& observer) {
  const TimeCues cues = read_time_cues(question.text, material.duration);
  Focus focus{std::move(queries), cues.window, cues.lean};
  if (cues.window && cues.window->start >= material.duration) {
    observer.warn(std::format("the question names a time after the video's end at {}, so all of it is searched",
                              clock_text(material.duration)));
    focus.window.reset();
  }
  if (cues.landmark && !material.captions.empty()) {
    const models::Embedding event = encoder.embed({&cues.landmark->event, 1}).front();
    const auto best = std::ranges::max_element(
        material.captions, {}, [&](const Passage& caption) { return models::cosine(caption.meaning, event); });
    focus.window = window_beside(material, best - material.captions.begin(), *cues.landmark);
  }
  return focus;
}

models::ChatRequest request_for(const Prompt& prompt, const Question& question, const AnswerOptions& options) {
  models::ChatRequest request{
      .messages = {prompt.message}, .max_tokens = options.max_tokens, .weigh_images = !prompt.frames.empty()};
  if (question.options.empty()) return request;
  request.reply_prefix = "Answer:";
  request.max_tokens = 1;
  for (std::size_t i = 0; i < question.options.size(); ++i)
    request.choices.push_back({' ', static_cast<char>('A' + i)});
  return request;
}

void check_fit(const models::ChatRequest& request, const models::ChatModel& model, Strategy strategy) {
  const int tokens = model.count_tokens(request);
  if (tokens + request.max_tokens <= model.context_tokens()) return;
  fail(ErrorCode::limit, "the prompt has {} tokens and the reply up to {}, but the model reads only {}; {}", tokens,
       request.max_tokens, model.context_tokens(),
       strategy == Strategy::standard ? "raise --caption-every, or use --strategy frames"
                                      : "lower --frames or --speech-lines, or shorten the question");
}

void add_images(models::Message& message, const std::vector<models::EncodedImage>& images) {
  auto next = images.begin();
  for (models::PromptPart& part : message.parts) {
    if (std::holds_alternative<models::EncodedImage>(part)) part = *next++;
  }
}

models::Reply usable_reply(models::ChatRequest request, models::ChatModel& model, const Observer& observer) {
  for (const float temperature : {0.0F, 0.7F, 1.0F}) {
    observer.throw_if_cancelled();
    request.sampling.temperature = temperature;
    models::Reply reply = model.reply_to(request);
    if (!reply.text.empty() && reply.finish != models::Reply::Finish::loop) return reply;
  }
  fail(ErrorCode::bad_input, "in three tries the model gave no reply, or only repeated itself");
}

}  // namespace

Answerer::Answerer(Question question, AnswerOptions options)
    : question_(std::move(question)), options_(std::move(options)) {
  check(question_);
  if (!options_.prompt.empty()) {
    const std::string name = options_.prompt.string();
    std::string text = to_utf8(read_file(options_.prompt, max_template_bytes), name);
    std::erase(text, '\r');
    users_template_.emplace(text, name);
  }
}

Answer Answerer::answer(const Material& material, models::ChatModel& model, models::TextEncoder& encoder,
                        const Observer& observer) const {
  Answer answer{.strategy = strategy_for(model, options_.strategy)};
  std::vector<std::string> texts = {question_.text};
  texts.insert(texts.end(), question_.options.begin(), question_.options.end());
  const std::vector<models::Embedding> queries = encoder.embed(texts);

  Shown shown;
  if (answer.strategy == Strategy::standard) {
    shown = every_nth_caption(material, options_.caption_every);
  } else {
    const Focus focus = focus_of(question_, queries, material, encoder, observer);
    shown = {pick_frames(material, focus, options_.frames), pick_speech(material, focus, options_.speech_lines)};
  }
  if (shown.captions.empty() && shown.speech.empty()) {
    fail(ErrorCode::bad_input, "there is nothing to answer from: no {}",
         answer.strategy == Strategy::standard ? "captions" : "frames and no speech");
  }

  const Prompt prompt =
      users_template_ ? users_template_->fill(material, shown, question_)
                      : PromptTemplate(built_in_prompt(answer.strategy), "the prompt").fill(material, shown, question_);
  if (!prompt.frames.empty() && !model.image_fit()) {
    fail(ErrorCode::usage, "the model reads only text, so it cannot be shown frames; use --strategy standard");
  }
  models::ChatRequest request = request_for(prompt, question_, options_);
  check_fit(request, model, answer.strategy);
  for (const std::size_t i : prompt.frames) answer.frames_shown.push_back(material.captions[i].frame_time);
  if (!prompt.frames.empty()) add_images(request.messages.front(), material.images(answer.frames_shown));
  const models::Reply reply = usable_reply(std::move(request), model, observer);

  Support support{.question = queries.front(), .frames = prompt.frames, .attention = reply.image_weights};
  if (question_.options.empty()) {
    answer.text = reply.text;
    answer.cut_short = reply.finish == models::Reply::Finish::length;
    if (answer.cut_short) observer.warn("the answer was cut short; raise --max-tokens for the rest");
    support.answer = encoder.embed({&answer.text, 1}).front();
  } else {
    for (const float log : reply.choice_log_probabilities) answer.option_probabilities.push_back(std::exp(log));
    answer.choice = std::ranges::max_element(answer.option_probabilities) - answer.option_probabilities.begin();
    answer.text = question_.options[*answer.choice];
    support.answer = queries[1 + *answer.choice];
  }
  answer.evidence = find_evidence(material, shown, support, options_.evidence);
  answer.captions_shown = answer.strategy == Strategy::standard ? std::ssize(shown.captions) : 0;
  answer.speech_lines_shown = std::ssize(shown.speech);
  answer.prompt_tokens = reply.prompt_tokens;
  answer.reply_tokens = reply.reply_tokens;
  return answer;
}

}  // namespace vidask::answer
