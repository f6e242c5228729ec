#include "answer/replies.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/error.h"

namespace vidask::answer {
namespace {

// Makes requests that are sure to fit, and fetches each frame once, after that check.
class RequestMaker {
 public:
  explicit RequestMaker(const Conversation& conversation) : conversation_(conversation) {}

  // Of the last request.
  const Picks& frames() const { return frames_; }

  models::ChatRequest make(const Question& question, models::ChatRequest request) {
    Prompt prompt = conversation_.prompt.fill(conversation_.material, conversation_.shown, question);
    frames_ = std::move(prompt.frames);
    request.messages = {std::move(prompt.message)};
    request.weigh_images &= !frames_.empty();
    check(request);
    fetch_frames();
    auto frame = frames_.begin();
    for (models::PromptPart& part : request.messages.front().parts) {
      if (std::holds_alternative<models::EncodedImage>(part)) part = images_.at(*frame++);
    }
    return request;
  }

  std::vector<double> times_of(const Picks& frames) const {
    std::vector<double> times;
    for (const std::size_t i : frames) times.push_back(conversation_.material.captions[i].frame_time);
    return times;
  }

 private:
  void check(const models::ChatRequest& request) const {
    const models::ChatModel& model = conversation_.model;
    if (!frames_.empty() && !model.image_fit()) {
      fail(ErrorCode::usage, "the model reads only text, so it cannot be shown frames; use --strategy standard");
    }
    const int tokens = model.count_tokens(request);
    if (tokens + request.max_tokens > model.context_tokens()) {
      fail(ErrorCode::limit,
           "the prompt has {} tokens and the reply up to {}, but the model holds only {}; shorten the question, or {}",
           tokens, request.max_tokens, model.context_tokens(), conversation_.way_to_shorten);
    }
  }

  void fetch_frames() {
    Picks lacking = frames_;
    std::erase_if(lacking, [&](std::size_t i) { return !images_.try_emplace(i).second; });
    if (lacking.empty()) return;
    const std::vector<models::EncodedImage> images = conversation_.material.images(times_of(lacking));
    for (std::size_t i = 0; i < lacking.size(); ++i) images_[lacking[i]] = images[i];
  }

  const Conversation& conversation_;
  Picks frames_;
  std::map<std::size_t, models::EncodedImage> images_;
};

Response response_of(const RequestMaker& maker, const models::Reply& reply) {
  return {{.frames_shown = maker.times_of(maker.frames()),
           .prompt_tokens = reply.prompt_tokens,
           .reply_tokens = reply.reply_tokens},
          maker.frames(),
          reply.image_weights};
}

std::vector<double> softmax(std::vector<double> values) {
  const double highest = std::ranges::max(values);
  for (double& value : values) value = std::exp(value - highest);
  const double sum = std::reduce(values.begin(), values.end());
  for (double& value : values) value /= sum;
  return values;
}

}  // namespace

Response write_reply(const Conversation& conversation, const Question& question, int max_tokens,
                     const Observer& observer) {
  RequestMaker maker(conversation);
  models::ChatRequest request = maker.make(question, {.max_tokens = max_tokens, .weigh_images = true});
  for (const float temperature : {0.0F, 0.7F, 1.0F}) {
    observer.throw_if_cancelled();
    request.sampling.temperature = temperature;
    const models::Reply reply = conversation.model.reply_to(request);
    if (reply.text.empty() || reply.finish == models::Reply::Finish::loop) continue;
    Response response = response_of(maker, reply);
    response.answer.text = reply.text;
    response.answer.cut_short = reply.finish == models::Reply::Finish::length;
    return response;
  }
  fail(ErrorCode::bad_input, "in three tries the model gave no reply, or only repeated itself");
}

Response choose_option(const Conversation& conversation, const Question& question, std::size_t orders) {
  const std::size_t count = question.options.size();
  orders = std::min(orders, count);
  const auto shift = [&](std::size_t order) { return order * count / orders; };

  // Images are not weighed: a letter's attention follows their place in the prompt, and not what they show.
  models::ChatRequest letters{.reply_prefix = "Answer:", .max_tokens = 1};
  for (std::size_t i = 0; i < count; ++i) letters.choices.push_back({' ', static_cast<char>('A' + i)});
  RequestMaker maker(conversation);
  std::vector<models::ChatRequest> requests;
  for (std::size_t order = 0; order < orders; ++order) {
    Question rotated = question;
    std::ranges::rotate(rotated.options, rotated.options.begin() + shift(order));
    requests.push_back(maker.make(rotated, letters));
  }
  const std::vector<models::Reply> replies = conversation.model.reply_to_all(std::move(requests));

  std::vector<double> mean_logs(count);
  for (std::size_t order = 0; order < orders; ++order) {
    for (std::size_t letter = 0; letter < count; ++letter) {
      mean_logs[(letter + shift(order)) % count] += replies[order].choice_log_probabilities.at(letter) / orders;
    }
  }
  Response response = response_of(maker, replies.back());
  const int choice = std::ranges::max_element(mean_logs) - mean_logs.begin();
  response.answer.choice = choice;
  response.answer.text = question.options[choice];
  response.answer.option_probabilities = softmax(std::move(mean_logs));
  return response;
}

}  // namespace vidask::answer
