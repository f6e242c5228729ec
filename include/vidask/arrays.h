#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/results.h"

// Frames and their embeddings in memory, each kind in one block.
namespace vidask {

inline constexpr std::uint64_t max_frame_array_bytes = 8'000'000'000;

// Exactly one of `at`, `count` and `fps` is set.
struct FrameArrayOptions {
  std::vector<double> at;
  int count = 0;
  double fps = 0;
  int size = 0;     // Frames with a longer side than this are made smaller; 0 leaves them as they are shown.
  int threads = 0;  // As in EngineOptions.
};

struct FrameArray {
  Outcome outcome;
  std::vector<double> wanted;
  std::vector<double> times;  // When the frame that is on screen at each of `wanted` appeared.
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  // Frames x height x width x 3, in sRGB and upright.
};

OptionTable frame_array_options(FrameArrayOptions& options);
// Needs no store or model.
FrameArray read_frames(const std::filesystem::path& video, const FrameArrayOptions& options,
                       const Observer& observer = {});

struct EmbeddingOptions {
  std::string frame_encoder = ModelNames().frame_encoder;
};

// Of the frames on screen at 0, 1, 2... seconds: those that the complexity measure compares.
struct Embeddings {
  Outcome outcome;
  std::vector<double> times;
  int dimensions = 0;
  std::vector<float> vectors;  // Times x dimensions. Each has length 1.
};

OptionTable embedding_options(EmbeddingOptions& options);

// The outcome alone.
std::string to_json(const FrameArray& frames);
std::string to_json(const Embeddings& embeddings);

}  // namespace vidask
