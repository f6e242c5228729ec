#include "models/local/reply_writer.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "kernels/rows.h"
#include "nn/sampling.h"

namespace vidask::models {
namespace {

class ReplyWriter {
 public:
  ReplyWriter(ChatJob job, const nn::Prompt& prompt, const nn::Tokenizer& tokenizer, std::span<const int> end_tokens)
      : job_(std::move(job)),
        images_(prompt.inserts),
        tokenizer_(tokenizer),
        end_tokens_(end_tokens),
        forced_(tokenizer.encode(job_.request.forced_reply)),
        random_(job_.request.sampling.seed) {
    reply_.prompt_tokens = prompt.size();
    for (const std::string& choice : job_.request.choices) {
      const std::vector<int> tokens = tokenizer.encode(choice);
      if (tokens.empty() || std::ranges::count(choice_tokens_, tokens.front()) > 0) {
        fail(ErrorCode::usage, "the choice \"{}\" does not start with a token of its own", choice);
      }
      choice_tokens_.push_back(tokens.front());
    }
  }

  std::optional<int> choose(std::span<const float> logits) {
    if (!choice_tokens_.empty()) {
      weigh_choices(logits);
      return std::nullopt;
    }
    const Sampling& sampling = job_.request.sampling;
    const int token = forced_.empty() ? nn::sample_token(logits, sampling.temperature, sampling.top_p, random_)
                                      : forced_[tokens_.size()];
    log_probability_ += logits[token] - kernels::log_sum_exp(logits);
    ++reply_.reply_tokens;
    if (std::ranges::count(end_tokens_, token) > 0) return std::nullopt;
    tokens_.push_back(token);
    if (job_.on_text) stream(settled_text());
    if (tokens_.size() == forced_.size()) return std::nullopt;
    if (nn::ends_in_loop(tokens_)) {
      reply_.finish = Reply::Finish::loop;
    } else if (reply_.reply_tokens >= job_.request.max_tokens) {
      reply_.finish = Reply::Finish::length;
    } else {
      return token;
    }
    return std::nullopt;
  }

  void end(std::span<const float> attention) {
    if (choice_tokens_.empty()) reply_.text = trimmed(tokenizer_.decode(tokens_));
    reply_.mean_log_probability = log_probability_ / reply_.reply_tokens;
    if (job_.request.weigh_images) weigh_images(attention);
    if (job_.on_text) stream(reply_.text);
    job_.on_reply(std::move(reply_));
  }

 private:
  // What later tokens cannot change. An unfinished character is decoded as U+FFFD.
  std::string settled_text() const {
    constexpr std::string_view unfinished = "\uFFFD";
    std::string text = tokenizer_.decode(tokens_);
    while (text.ends_with(unfinished)) text.resize(text.size() - unfinished.size());
    return trimmed(text);
  }

  void stream(std::string_view text) {
    if (text.size() > streamed_) job_.on_text(text.substr(std::exchange(streamed_, text.size())));
  }

  void weigh_choices(std::span<const float> logits) {
    std::vector<float>& scores = reply_.choice_log_probabilities;
    for (const int token : choice_tokens_) scores.push_back(logits[token]);
    const float total = kernels::log_sum_exp(scores);
    for (float& score : scores) score -= total;
    const int best = kernels::index_of_largest(scores);
    reply_.text = trimmed(job_.request.choices[best]);
    reply_.reply_tokens = 1;
    log_probability_ = scores[best];
  }

  void weigh_images(std::span<const float> attention) {
    float total = 0;
    for (const nn::Prompt::Insert& image : images_) {
      const std::span<const float> own = attention.subspan(image.position, image.count);
      total += reply_.image_weights.emplace_back(std::reduce(own.begin(), own.end(), 1e-20F));
    }
    for (float& weight : reply_.image_weights) weight /= total;
  }

  ChatJob job_;
  std::vector<nn::Prompt::Insert> images_;
  const nn::Tokenizer& tokenizer_;
  std::span<const int> end_tokens_;
  std::vector<int> forced_;
  std::mt19937_64 random_;
  std::vector<int> choice_tokens_;
  std::vector<int> tokens_;
  std::size_t streamed_ = 0;
  float log_probability_ = 0;
  Reply reply_;
};

}  // namespace

nn::Generation write_reply(ChatJob job, nn::Prompt prompt, const nn::Tokenizer& tokenizer,
                           std::span<const int> end_tokens) {
  const int most_tokens = job.request.max_tokens;
  const bool weigh_images = job.request.weigh_images;
  const auto writer = std::make_shared<ReplyWriter>(std::move(job), prompt, tokenizer, end_tokens);
  return {.prompt = std::move(prompt),
          .choose = [writer](std::span<float> logits) { return writer->choose(logits); },
          .on_end = [writer](std::span<const float> attention) { writer->end(attention); },
          .weigh_prompt = weigh_images,
          .most_tokens = most_tokens};
}

}  // namespace vidask::models
