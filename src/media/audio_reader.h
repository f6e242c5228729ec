#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "base/files.h"
#include "media/coverage.h"
#include "vidask/observer.h"

namespace vidask::media {

inline constexpr int audio_sample_rate = 16000;

// A file's sound in mono. Sample i is the sound at from + i / audio_sample_rate, with silence wherever the file has
// none. For one thread at a time.
class AudioReader {
 public:
  // Throws ErrorCode::bad_input for a file with no sound.
  explicit AudioReader(const fs::path& path, double from = 0, Observer observer = {});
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
