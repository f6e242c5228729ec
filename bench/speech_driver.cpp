// Runs the speech networks on a file of 16 kHz floats, and writes floats, so that a script can check them.
// Usage: speech_driver SAMPLES                           the voice detector's probability for each chunk
//        speech_driver SAMPLES MODEL fast|full TOKEN...  Whisper's logits after each token
#include <iostream>
#include <utility>

#include "base/cpu_count.h"
#include "models/speech/voice_detector.h"
#include "models/speech/whisper.h"

namespace vidask::models {
namespace {

void print(std::span<const float> values) {
  std::cout.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
}

void print_chances(ThreadPool& pool, std::span<const float> samples) {
  std::vector<float> chances(samples.size() / chunk_samples);
  VoiceDetector::State state;
  VoiceDetector(pool).rate(samples.first(chances.size() * chunk_samples), state, chances);
  print(chances);
}

void print_logits(const LocalModel& model, std::span<const float> samples, std::span<const std::string> tokens) {
  const Whisper whisper(model);
  ThreadPool& pool = model.runtime.pool;
  std::size_t position = 0;
  std::optional<nn::Generation> generation = nn::Generation{
      .prompt = {{std::stoi(tokens.front())}},
      .source = std::make_shared<nn::Source>(
          whisper.encode(pool, samples.first(std::min<std::size_t>(samples.size(), Whisper::window_samples)))),
      .choose =
          [&](std::span<float> logits) {
            print(logits);
            return ++position < tokens.size() ? std::optional(std::stoi(tokens[position])) : std::nullopt;
          },
      .on_end = [](auto) {}};
  nn::Generator(whisper.decoder(), pool, 1).run([&] { return std::exchange(generation, std::nullopt); });
}

}  // namespace
}  // namespace vidask::models

int main(int count, char** values) try {
  using namespace vidask;
  const std::vector<std::string> arguments(values + 1, values + count);
  if (arguments.size() != 1 && arguments.size() < 4) {
    throw Error(ErrorCode::usage, "usage: speech_driver SAMPLES [MODEL fast|full TOKEN...]");
  }
  const MappedFile file(arguments[0]);
  const std::span samples(reinterpret_cast<const float*>(file.bytes().data()), file.bytes().size() / sizeof(float));
  ThreadPool pool(usable_cpus());
  if (arguments.size() == 1) {
    models::print_chances(pool, samples);
  } else {
    const Precision precision = arguments[2] == "full" ? Precision::full : Precision::fast;
    models::print_logits({models::open_checkpoint(arguments[1], {}), {pool, precision}}, samples,
                         std::span(arguments).subspan(3));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
