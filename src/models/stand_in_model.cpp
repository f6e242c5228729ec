#include "models/stand_in_model.h"

#include <array>
#include <cmath>
#include <random>

#include "formats/hash.h"

namespace vidask::models {
namespace {

// Of one token a word. It differs as real replies would, so that later requests are not taken for repeats.
std::string placeholder(const ChatRequest& request) {
  constexpr std::array words = {"man ", "dog ", "car ", "room ", "tree ", "door ", "road ", "hand "};
  constexpr int ending_tokens = 4;
  std::size_t seed = request.sampling.seed;
  for (const Message& message : request.messages) {
    for (const PromptPart& part : message.parts) {
      const auto* text = std::get_if<std::string>(&part);
      seed = 31 * seed + std::hash<std::string>()(text != nullptr ? *text : *std::get<EncodedImage>(part));
    }
  }
  std::mt19937_64 random(seed);
  std::string text;
  for (int i = ending_tokens; i < request.max_tokens; ++i) text += words.at(random() % words.size());
  return text + "\nAnswer: A";
}

std::size_t count_images(const ChatRequest& request) {
  std::size_t count = 0;
  for (const Message& message : request.messages) {
    for (const PromptPart& part : message.parts) count += std::holds_alternative<EncodedImage>(part) ? 1 : 0;
  }
  return count;
}

}  // namespace

EncodedImage StandInModel::encode(const Image& image) {
  return std::make_shared<const std::string>(
      fingerprint({reinterpret_cast<const char*>(image.rgb.data()), image.rgb.size()}));
}

void StandInModel::run(const std::function<std::optional<ChatJob>()>& next) {
  while (const std::optional<ChatJob> job = next()) {
    const ChatRequest& request = job->request;
    Reply reply{
        .text = placeholder(request), .prompt_tokens = count_tokens(request), .reply_tokens = request.max_tokens};
    reply.mean_log_probability = -1;
    if (const std::size_t choices = request.choices.size(); choices > 0 && abilities().weighs_choices) {
      reply.reply_tokens = 1;
      reply.choice_log_probabilities.assign(choices, -std::log(static_cast<float>(choices)));
    }
    if (const std::size_t images = count_images(request); request.weigh_images && images > 0) {
      reply.image_weights.assign(images, 1.0F / static_cast<float>(images));
    }
    job->on_reply(std::move(reply));
  }
}

}  // namespace vidask::models
