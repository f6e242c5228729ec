#include "models/speech/line_writer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/rows.h"
#include "nn/sampling.h"

namespace vidask::models {
namespace {

constexpr double step_seconds = 0.02;
constexpr std::size_t tokens_to_judge = 4;

void rule_out(std::span<float> logits) { std::ranges::fill(logits, -std::numeric_limits<float>::infinity()); }

}  // namespace

void LineWriter::forbid(std::span<float> logits) const {
  const std::span<float> text = logits.first(tokens_->end);
  const std::span<float> untimed = logits.first(tokens_->first_timestamp);
  const std::span<float> times = logits.subspan(tokens_->first_timestamp);
  rule_out(untimed.subspan(tokens_->end + 1));
  for (const int token : tokens_->suppressed) rule_out(text.subspan(token, 1));
  if (open_ && open_->tokens.empty()) {
    // Whisper leaves a line empty when it fears that the window cuts it short, but these windows end at pauses.
    if (open_->time.start < settings_.voice_until) rule_out(untimed.subspan(tokens_->end, 1));
    return rule_out(times);
  }

  if (!open_) rule_out(count_ == 0 ? untimed : text);
  const std::size_t earliest = latest_step_ + (open_ ? 1 : 0);
  if (earliest >= times.size()) return rule_out(times);
  rule_out(times.first(earliest));
  // A boundary's probability is spread over many neighbouring timestamps.
  if (kernels::log_sum_exp(times) > untimed[kernels::index_of_largest(untimed)]) rule_out(untimed);
}

std::optional<int> LineWriter::choose(std::span<float> logits) {
  const float total = kernels::log_sum_exp(logits);
  forbid(logits);
  const int token = nn::sample_token(logits, settings_.temperature, 1, random_);
  if (token == tokens_->end) {
    if (open_ && !open_->tokens.empty()) lines_.push_back(*open_);
    return std::nullopt;
  }
  const bool goes_on = token < tokens_->end ? take_text(token, logits[token] - total) : take_timestamp(token);
  return goes_on && ++count_ < settings_.most_tokens ? std::optional(token) : std::nullopt;
}

bool LineWriter::take_text(int token, float log_probability) {
  if (!open_) return false;
  open_->tokens.push_back(token);
  open_->log_probability += log_probability;
  log_probability_ += log_probability;
  text_.push_back(token);
  if (nn::ends_in_loop(text_)) {
    drop_loop();
    return false;
  }
  return !settings_.hopeless_log_probability || text_.size() < tokens_to_judge ||
         mean_log_probability() > *settings_.hopeless_log_probability;
}

bool LineWriter::take_timestamp(int token) {
  latest_step_ = token - tokens_->first_timestamp;
  const double time = latest_step_ * step_seconds;
  if (open_) {
    open_->time.end = time;
    lines_.push_back(*std::exchange(open_, std::nullopt));
  } else {
    open_ = Line{.time = {time, settings_.seconds}};
  }
  // Whatever follows would be written for the silence that fills the window.
  return time < settings_.seconds;
}

void LineWriter::drop_loop() {
  // The loop begins where the longest tail that repeats itself does.
  std::ptrdiff_t longest = 0;
  for (std::ptrdiff_t period = 1; period < std::ssize(text_); ++period) {
    const auto repeated = std::mismatch(text_.rbegin() + period, text_.rend(), text_.rbegin()).second - text_.rbegin();
    if (repeated >= period) longest = std::max(longest, repeated + period);
  }
  for (longest -= std::ssize(open_->tokens); longest > 0; lines_.pop_back())
    longest -= std::ssize(lines_.back().tokens);
}

}  // namespace vidask::models
