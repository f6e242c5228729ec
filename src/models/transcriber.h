#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "vidask/types.h"

namespace vidask::models {

inline constexpr int speech_sample_rate = 16000;

// Fills the buffer with the next mono samples and returns their number: fewer only at the end. During long work
// it is also called with an empty buffer, so that it can throw to stop.
using SampleSource = std::function<std::size_t(std::span<float>)>;

struct ListeningOptions {
  std::string language;      // A code such as "en"; empty detects it.
  bool detect_voice = true;  // False sends all sound to the model, which helps with singing.
};

// A finished stretch of a transcript. Times count from the source's first sample.
struct Heard {
  std::vector<Segment> segments;
  double until = 0;  // Everything before this time is final, so a later run may start here.
  std::string language;
};

class Transcriber {
 public:
  virtual ~Transcriber() = default;

  // Differs whenever the output could: weights, precision.
  virtual std::string identity() const = 0;
  // Reads `source` to its end in bounded memory. Both callbacks run on this thread, and may throw to stop.
  virtual void transcribe(const SampleSource& source, const ListeningOptions& options,
                          const std::function<void(Heard)>& on_heard) = 0;
};

}  // namespace vidask::models
