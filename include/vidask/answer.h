#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "vidask/types.h"

namespace vidask {

inline constexpr std::size_t max_choices = 26;
// Of a question, its options and its hints together.
inline constexpr std::size_t max_question_bytes = 100'000;

struct Question {
  struct Turn {
    std::string question;
    std::string answer;
  };

  std::string text;
  std::vector<std::string> options;  // None, or from 2 to max_choices.
  std::vector<std::string> hints;    // Sub-questions that lead to the answer.
  std::vector<Turn> earlier;         // The conversation so far.
};

enum class Strategy {
  automatic,         // Fits the model.
  frames,            // Frames, chosen as AnswerOptions::pick says.
  standard,          // LLoVi: all captions in one prompt.
  summary,           // Summarises the captions, then answers from the summary.
  cot,               // Reasons over the captions, then answers.
  plan_and_solve,    // Poses and answers sub-questions, then answers.
  self_consistency,  // The majority of several sampled chains of thought.
  blind,             // Nothing of the picture.
  video,             // The file itself, for a service that takes one.
};

struct AnswerOptions {
  enum class Pick { relevant, adaptive, linspace, interior, middles };
  enum class Transcript { automatic, none, all, at_frames };
  enum class Hints { off, one_turn, turns };
  enum class SummaryForm { captions, question, options };  // The last thing that the summariser is shown.
  enum class Grounder { automatic, model, engine };

  Strategy strategy = Strategy::automatic;
  int frames = 16;
  Pick pick = Pick::relevant;
  double fps = 0;  // When set, frames are taken at this rate, and not by `frames` and `pick`.
  Transcript transcript = Transcript::automatic;
  int speech_lines = 24;
  int caption_every = 1;
  Hints hints = Hints::off;

  SummaryForm summary_form = SummaryForm::question;
  int summary_words = 500;
  int samples = 5;
  double temperature = 0;  // 0 takes the likeliest words, or stands for 0.7 with self-consistency.
  int seed = 0;
  std::filesystem::path examples;  // Solved questions to show first.
  int shots = 0;                   // How many of them; 0 stands for 6.

  bool ground = false;
  Grounder ground_by = Grounder::automatic;
  int option_orders = 5;  // 0 stands for the method's own: 5 for `automatic`, else 1.
  int evidence = 3;
  int max_tokens = 96;
  int reasoning_tokens = 512;
  std::filesystem::path prompt;  // A template in place of the one that asks the question, or a folder of templates.
};

// A moment that the model was given, or that a search found. Its times are the timeline's, unless its source is
// `model`.
struct Evidence {
  enum class Source { frame, caption, speech, screen_text, model };

  double start = 0;
  double end = 0;
  Source source = Source::frame;
  std::string text;                  // The caption, or what was said or written.
  std::optional<double> frame_time;  // Of the frame that was shown or captioned.
  double score = 0;                  // Ranks the evidence of one answer; not a probability.
  std::filesystem::path path;        // Of the video.
  std::filesystem::path clip;        // Once the moment has been saved as a file.
};

struct Answer {
  enum class Reading {
    answered,
    unparsed,   // The reply names no option, or several.
    refused,    // By the model or its service.
    not_shown,  // The video does not show the answer. There may still be a likeliest choice.
  };

  // What the model wrote in one request.
  struct Round {
    std::string purpose;  // Such as "summary", "reasoning" or "answer".
    std::string text;
    bool cut_short = false;
  };

  Reading reading = Reading::answered;
  std::string text;           // For a question with options, the chosen one.
  std::optional<int> choice;  // Counts from 0.
  // The model's own, or the shares of a vote. Empty when it tells none.
  std::vector<double> option_probabilities;
  bool cut_short = false;          // The reply reached AnswerOptions::max_tokens.
  std::vector<Evidence> evidence;  // Best first.
  std::optional<TimeSpan> span;    // With AnswerOptions::ground, the stretch that answers the question.

  std::string reply;  // What the choice was read from: the model's words, or the letter that won.
  std::vector<Round> replies;

  Strategy strategy = Strategy::automatic;
  std::vector<double> frames_shown;
  int captions_shown = 0;
  int speech_lines_shown = 0;
  int summary_levels = 0;  // How often the captions were summarised only to fit the context.
  int prompt_tokens = 0;   // Like the next, over all of this question's requests.
  int reply_tokens = 0;
};

}  // namespace vidask
