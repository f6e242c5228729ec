#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vidask {

inline constexpr std::size_t max_choices = 26;
// Of a question and its options together.
inline constexpr std::size_t max_question_bytes = 100'000;

struct Question {
  std::string text;
  std::vector<std::string> options;  // None, or from 2 to max_choices.
};

enum class Strategy {
  automatic,  // `frames` with a model that can see, else `standard`.
  frames,     // The frames that bear on the question, with the speech.
  standard,   // LLoVi: all captions, and nothing else.
};

struct AnswerOptions {
  Strategy strategy = Strategy::automatic;
  int frames = 16;
  int speech_lines = 24;
  int caption_every = 1;
  int option_orders = 5;
  int evidence = 3;
  int max_tokens = 96;
  std::filesystem::path prompt;  // A template to use in place of the strategy's own.
};

// A moment that the model was given. Its times are the timeline's.
struct Evidence {
  enum class Source { frame, caption, speech };

  double start = 0;
  double end = 0;
  Source source = Source::frame;
  std::string text;                  // The caption, or what was said.
  std::optional<double> frame_time;  // Of the frame that was shown or captioned.
  double score = 0;                  // Ranks the evidence of one answer; not a probability.
};

struct Answer {
  std::string text;           // For a question with options, the chosen one.
  std::optional<int> choice;  // Counts from 0.
  std::vector<double> option_probabilities;
  bool cut_short = false;          // The reply reached AnswerOptions::max_tokens.
  std::vector<Evidence> evidence;  // Best first.

  Strategy strategy = Strategy::frames;  // Never `automatic`.
  std::vector<double> frames_shown;
  int captions_shown = 0;
  int speech_lines_shown = 0;
  int prompt_tokens = 0;
  int reply_tokens = 0;
};

}  // namespace vidask
