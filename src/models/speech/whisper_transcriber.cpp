#include "models/speech/whisper_transcriber.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/speech/listener.h"

namespace vidask::models {
namespace {

// Enough for a full batch of windows. It bounds memory, and the work that a stopped run loses.
constexpr int stretch_chunks = chunks_in(6 * 60);

// The part of a source that has been read and not yet transcribed.
class Backlog {
 public:
  Backlog(const SampleSource& source, const VoiceDetector& detector) : source_(source), detector_(detector) {}

  void fill() {
    constexpr int most_at_once = 1024;
    while (!ended_ && std::ssize(chunks_) < stretch_chunks) {
      const std::size_t wanted = std::min<std::size_t>(most_at_once, stretch_chunks - chunks_.size()) * chunk_samples;
      const std::span<float> room(samples_ + chunks_.size() * chunk_samples, wanted);
      const std::size_t count = source_(room);
      ended_ = count < wanted;
      samples_read_ += count;
      std::ranges::fill(room.subspan(count), 0.0F);
      measure(room.first(kernels::round_up(static_cast<int>(count), chunk_samples)));
    }
  }

  // How many chunks can be transcribed without cutting a word, or leaving a window half empty.
  int ready() const {
    const int size = static_cast<int>(chunks_.size());
    if (ended_) return size;
    const std::vector<Window> windows = pack_windows(voiced_spans(chunks_), chunks_);
    const int last_window = windows.empty() ? 0 : windows.back().pieces().front().begin;
    return last_window > size - chunks_in(60) ? last_window
                                              : best_cut(chunks_, {size - chunks_in(20), size - chunks_in(2)});
  }

  Stretch first(std::size_t count) const {
    return {{samples_, count * chunk_samples}, std::span(chunks_).first(count)};
  }

  void drop(int count) {
    std::shift_left(samples_, samples_ + chunks_.size() * chunk_samples, std::ptrdiff_t{count} * chunk_samples);
    chunks_.erase(chunks_.begin(), chunks_.begin() + count);
    samples_dropped_ += std::size_t{chunk_samples} * count;
  }

  bool ended() const { return ended_; }
  double start() const { return static_cast<double>(std::min(samples_dropped_, samples_read_)) / speech_sample_rate; }

 private:
  void measure(std::span<float> samples) {
    // One wild sample would stay in the detector's memory for the rest of the recording.
    for (float& sample : samples) sample = std::abs(sample) < 1000 ? sample : 0;
    std::vector<float> voices(samples.size() / chunk_samples);
    detector_.rate(samples, state_, voices);
    for (std::size_t i = 0; i < voices.size(); ++i) {
      const std::span<const float> sound = samples.subspan(i * chunk_samples, chunk_samples);
      const float power = std::transform_reduce(sound.begin(), sound.end(), sound.begin(), 0.0F) / chunk_samples;
      chunks_.push_back({voices[i], 10 * std::log10(power + 1e-12F)});
    }
  }

  const SampleSource& source_;
  const VoiceDetector& detector_;
  VoiceDetector::State state_;
  kernels::Buffer buffer_;
  float* samples_ = buffer_.hold<float>(std::size_t{stretch_chunks} * chunk_samples);
  std::vector<Chunk> chunks_;
  std::size_t samples_read_ = 0;
  std::size_t samples_dropped_ = 0;
  bool ended_ = false;
};

class WhisperTranscriber final : public Transcriber {
 public:
  explicit WhisperTranscriber(const LocalModel& model)
      : identity_(model.identity()), pool_(model.runtime.pool), tokens_(model), whisper_(model), detector_(pool_) {}

  std::string identity() const override { return identity_; }

  void transcribe(const SampleSource& source, const ListeningOptions& options,
                  const std::function<void(Heard)>& on_heard) override {
    // Asking for no samples lets the source stop the work in the middle of a stretch.
    Listener listener(whisper_, tokens_, pool_, options, [&] { source({}); });
    Backlog backlog(source, detector_);
    while (!backlog.ended()) {
      backlog.fill();
      const double start = backlog.start();
      const int count = backlog.ready();
      std::vector<Segment> segments = listener.listen(backlog.first(count));
      backlog.drop(count);
      const double until = backlog.start();
      for (Segment& segment : segments) {
        segment.start += start;
        segment.end = std::min(segment.end + start, until);
      }
      on_heard({std::move(segments), until, listener.language()});
    }
  }

 private:
  std::string identity_;
  ThreadPool& pool_;
  WhisperTokens tokens_;
  Whisper whisper_;
  VoiceDetector detector_;
};

}  // namespace

std::unique_ptr<Transcriber> load_whisper(const LocalModel& model) {
  return std::make_unique<WhisperTranscriber>(model);
}

}  // namespace vidask::models
