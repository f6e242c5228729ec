#pragma once

#include <string>

#include "vidask/services.h"

namespace vidask {

struct SamplingSettings {
  enum class Method { adaptive, dense };
  Method method = Method::adaptive;
  int budget = 0;  // The most captions for one video; 0 sets no limit.

  // Adaptive only.
  double max_gap = 60;  // The most seconds between two captioned frames.

  // Dense only.
  double clip_seconds = 1;
  double stride_seconds = 0;  // From the start of one clip to the start of the next; 0 stands for clip_seconds.
  int frames_per_caption = 1;
};

struct CaptionSettings {
  std::string prompt;  // Empty for the built-in one.
  int max_tokens = 32;
  // Above 1, so many captions are sampled for each moment, and the one that the model is surest of is kept.
  int samples = 1;
  double top_p = 0.95;
  double temperature = 0.7;
  int seed = 0;
};

struct SpeechSettings {
  enum class Source {
    automatic,    // Subtitles in the spoken language where there are any, else the transcriber.
    subtitles,    // It is an error if there are none.
    transcriber,  // Even if there are subtitles.
    none,
  };
  Source source = Source::automatic;
  std::string subtitle_track;  // A language, a place in the list of tracks, or a file. Implies subtitles.
  std::string language;        // A code such as "en"; empty detects it.
  bool detect_voice = true;    // False sends all sound to the transcriber, which helps with singing.
};

// Each is a preset, hf:OWNER/REPO[@REVISION] or a folder. The first two may also be PROVIDER:NAME[@URL].
struct ModelNames {
  std::string captioner = "smolvlm2-500m";
  std::string llm = captioner;  // Answers questions.
  std::string frame_encoder = "dinov2-small";
  std::string text_encoder = "minilm";
  std::string transcriber = "whisper-base";
};

// All that decides what a timeline holds.
struct Settings {
  ModelNames models;
  SamplingSettings sampling;
  CaptionSettings captions;
  SpeechSettings speech;
  ServiceSettings services;
  bool screen_text = true;  // Whether words in the picture are read.
  // Only this range of seconds is indexed.
  double from = 0;
  double to = 0;  // 0 for the end.
};

}  // namespace vidask
