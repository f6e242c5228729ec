#pragma once

#include <span>
#include <vector>

#include "models/speech/voice_detector.h"
#include "models/transcriber.h"

namespace vidask::models {

inline constexpr double chunk_seconds = static_cast<double>(chunk_samples) / speech_sample_rate;
constexpr int chunks_in(double seconds) { return static_cast<int>(seconds / chunk_seconds); }

// What is known of chunk_samples of sound.
struct Chunk {
  float voice = 0;     // The detector's probability.
  float decibels = 0;  // Below full scale.
};

// Chunks [begin, end).
struct Span {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool operator==(const Span&) const = default;
};

// Each of these gives spans that are in order and apart.
std::vector<Span> voiced_spans(std::span<const Chunk> chunks);
std::vector<Span> audible_spans(std::span<const Chunk> chunks);
// What lies outside `voiced`, and is loud for long enough to hide a song or a line under music.
std::vector<Span> loud_spans(std::span<const Chunk> chunks, std::span<const Span> voiced);

// How long the detector is sure of a voice.
double voice_seconds(std::span<const Chunk> chunks, Span span);
bool is_pause(const Chunk& chunk);
// The chunk of `range`, which is not empty, at which a cut is least likely to fall inside a word.
int best_cut(std::span<const Chunk> chunks, Span range);

}  // namespace vidask::models
