#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "base/files.h"
#include "media/coverage.h"
#include "vidask/observer.h"

namespace vidask::media {

inline constexpr int audio_sample_rate = 16000;

struct SoundFormat {
  int rate = audio_sample_rate;
  int channels = 1;  // Or 2, whose samples take turns.
};

// A file's sound. Sample i of a channel is the sound at from + i / rate, with silence wherever the file has none.
// For one thread at a time.
class AudioReader {
 public:
  // Throws ErrorCode::bad_input for a file with no sound.
  explicit AudioReader(const fs::path& path, double from = 0, Observer observer = {}, SoundFormat format = {});
  AudioReader(AudioReader&&) noexcept;
  ~AudioReader();

  // Fills `samples` and returns their number: fewer only at the end.
  std::size_t read(std::span<float> samples);
  // Complete once read() has reached the end.
  const Coverage& coverage() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace vidask::media
