#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/speech/line_writer.h"
#include "models/speech/whisper.h"
#include "models/speech/window.h"

namespace vidask::models {

// Some minutes of a recording: chunk_samples of `samples` for each of `chunks`.
struct Stretch {
  std::span<const float> samples;
  std::span<const Chunk> chunks;
};

// Turns the stretches of one recording into text. Only the evidence for its language passes from one to the next.
class Listener {
 public:
  // `between_windows` may throw to stop the work.
  Listener(const Whisper& whisper, const WhisperTokens& tokens, ThreadPool& pool, const ListeningOptions& options,
           std::function<void()> between_windows);

  // In order, with times that count from the stretch's start.
  std::vector<Segment> listen(const Stretch& stretch);
  // Empty until there is text.
  std::string language() const;

 private:
  struct Job {
    Window window;
    float temperature = 0;
    int retries = 0;  // How often it has been tried in vain.
  };
  struct Reading;

  void read(std::span<Reading> batch);
  void run_decoder(std::span<Reading> batch, const std::function<nn::Generation(Reading&)>& generation_of);
  void weigh_languages(std::span<Reading> batch);
  nn::Generation writing_of(Reading& reading) const;
  int language_for(const Reading& reading) const;
  bool split_at_distant_joins(const Reading& reading);
  bool believes(const Reading& reading, const Line& line, double voice) const;
  void review(const Reading& reading);
  void retry(const Reading& reading, Span positions);
  double voice_in(std::span<const Span> spans) const;

  const Whisper& whisper_;
  const WhisperTokens& tokens_;
  ThreadPool& pool_;
  std::function<void()> between_windows_;
  bool detect_voice_;
  std::optional<int> given_language_;
  int batch_size_;
  nn::Generator generator_;
  std::vector<double> votes_;            // For each language, from the sound.
  std::vector<double> seconds_written_;  // In each language.

  Stretch stretch_;
  std::deque<Job> jobs_;
  std::vector<Segment> segments_;
};

}  // namespace vidask::models
