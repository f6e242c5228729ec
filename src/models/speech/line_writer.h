#pragma once

#include <optional>
#include <random>
#include <span>
#include <vector>

#include "models/speech/whisper_tokens.h"

namespace vidask::models {

// Text between two timestamps.
struct Line {
  TimeSpan time;  // Within the window.
  std::vector<int> tokens;
  float log_probability = 0;  // Of all the tokens, before any rule took their rivals away.

  float mean_log_probability() const { return log_probability / static_cast<float>(tokens.size()); }
};

// Chooses one window's tokens by Whisper's rules: timestamps come in pairs around text, and never go back.
class LineWriter {
 public:
  struct Settings {
    double seconds = 0;      // Of sound in the window.
    double voice_until = 0;  // A line that opens before this has speech to write.
    int most_tokens = 0;
    float temperature = 0;
    // Gives up once the text is as unlikely as this, which keeps music cheap.
    std::optional<float> hopeless_log_probability;
  };

  LineWriter() = default;
  LineWriter(const WhisperTokens& tokens, const Settings& settings) : tokens_(&tokens), settings_(settings) {}

  // As nn::Generation::choose.
  std::optional<int> choose(std::span<float> logits);

  // Once choose() has given nothing. No line of a loop is among them.
  const std::vector<Line>& lines() const { return lines_; }
  // Of all the text that was chosen.
  float mean_log_probability() const { return log_probability_ / static_cast<float>(text_.size()); }

 private:
  void forbid(std::span<float> logits) const;
  bool take_text(int token, float log_probability);
  bool take_timestamp(int token);
  void drop_loop();

  const WhisperTokens* tokens_ = nullptr;
  Settings settings_;
  std::mt19937_64 random_;
  std::vector<Line> lines_;
  std::optional<Line> open_;
  std::vector<int> text_;  // Of all lines.
  float log_probability_ = 0;
  int count_ = 0;
  int latest_step_ = 0;  // Of the timestamps.
};

}  // namespace vidask::models
