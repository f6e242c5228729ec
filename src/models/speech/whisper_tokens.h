#pragma once

#include <string>
#include <vector>

#include "models/local/local_model.h"
#include "nn/tokenizer/tokenizer.h"

namespace vidask::models {

// A Whisper vocabulary is text, the end token, markers, and then a timestamp for every 20 ms.
struct WhisperTokens {
  struct Language {
    std::string code;
    int token;
  };

  explicit WhisperTokens(const LocalModel& model);

  // An index into `languages`. Takes "pt" and "pt-BR" alike, and throws ErrorCode::usage for what the model lacks.
  int language_named(const std::string& name) const;
  std::vector<int> prompt(int language) const;

  nn::Tokenizer tokenizer;
  int end;
  int start;
  int first_timestamp;
  int transcribe;
  bool multilingual;
  std::vector<Language> languages;  // English alone, unless multilingual.
  std::vector<int> suppressed;      // Symbols that begin notes such as [Music].
};

}  // namespace vidask::models
