#include "models/speech/listener.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace vidask::models {
namespace {

// Speech that was missed is heard again in ever shorter windows.
constexpr std::array retry_capacities{chunks_in(12), chunks_in(5)};
constexpr int most_retries = retry_capacities.size();
constexpr float temperature_step = 0.3F;
constexpr double enough_voice_seconds = 0.5;

// Mean log-probabilities of a token. Speech is mostly above -0.5, and a line written for music or noise below -1.7.
constexpr float hopeless = -2;
constexpr float plausible = -1.5F;
constexpr float convincing = -1;

// The decoder's steps are bound by memory, so a batch shares the reading of its weights. Each window of it holds the
// encoder's keys and values for every layer.
int batch_size_for(const nn::Decoder& decoder) {
  constexpr int most_values = 256 << 20;
  const nn::TransformerShape& shape = decoder.transformer.shape();
  return std::clamp(most_values / (2 * Whisper::positions) / shape.layers / shape.width, 2, 16);
}

int index_of_most(const std::vector<double>& values) {
  return static_cast<int>(std::ranges::max_element(values) - values.begin());
}

Span positions_of(const Line& line) { return {chunks_in(line.time.start), chunks_in(line.time.end)}; }

}  // namespace

struct Listener::Reading : Job {
  std::shared_ptr<const nn::Source> source;
  double voice = 0;               // Seconds.
  std::vector<double> languages;  // Probabilities.
  int language = 0;
  LineWriter writer;
};

Listener::Listener(const Whisper& whisper, const WhisperTokens& tokens, ThreadPool& pool,
                   const ListeningOptions& options, std::function<void()> between_windows)
    : whisper_(whisper),
      tokens_(tokens),
      pool_(pool),
      between_windows_(std::move(between_windows)),
      detect_voice_(options.detect_voice),
      batch_size_(batch_size_for(whisper.decoder())),
      generator_(whisper.decoder(), pool, batch_size_),
      votes_(tokens.languages.size()),
      seconds_written_(tokens.languages.size()) {
  if (!options.language.empty()) given_language_ = tokens.language_named(options.language);
}

std::string Listener::language() const {
  const int most = index_of_most(seconds_written_);
  return seconds_written_[most] > 0 ? tokens_.languages[most].code : "";
}

std::vector<Segment> Listener::listen(const Stretch& stretch) {
  stretch_ = stretch;
  const std::vector<Span> spans = detect_voice_ ? voiced_spans(stretch.chunks) : audible_spans(stretch.chunks);
  // What the detector rejected gets windows of its own, so that it cannot lead the reading of sure speech astray.
  for (const std::vector<Span>& kind : {spans, loud_spans(stretch.chunks, spans)}) {
    for (const Window& window : pack_windows(kind, stretch.chunks)) jobs_.push_back({window});
  }
  while (!jobs_.empty()) {
    std::vector<Reading> batch;
    for (; !jobs_.empty() && std::ssize(batch) < batch_size_; jobs_.pop_front()) batch.push_back({jobs_.front()});
    read(batch);
    for (const Reading& reading : batch) review(reading);
  }
  std::ranges::stable_sort(segments_, {}, &Segment::start);
  return std::exchange(segments_, {});
}

void Listener::read(std::span<Reading> batch) {
  for (Reading& reading : batch) {
    between_windows_();
    reading.voice = voice_in(reading.window.pieces());
    reading.source = std::make_shared<nn::Source>(whisper_.encode(pool_, reading.window.samples(stretch_.samples)));
  }
  if (!given_language_) weigh_languages(batch);
  run_decoder(batch, [&](Reading& reading) { return writing_of(reading); });
}

void Listener::run_decoder(std::span<Reading> batch, const std::function<nn::Generation(Reading&)>& generation_of) {
  auto next = batch.begin();
  generator_.run([&]() -> std::optional<nn::Generation> {
    if (next == batch.end()) return std::nullopt;
    nn::Generation generation = generation_of(*next);
    generation.source = next++->source;
    generation.on_end = [&](auto) { between_windows_(); };
    return generation;
  });
}

// The token after the first tells the language.
void Listener::weigh_languages(std::span<Reading> batch) {
  run_decoder(batch, [&](Reading& reading) {
    const auto weigh = [this, &reading](std::span<float> logits) {
      std::vector<float> scores(tokens_.languages.size());
      for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = logits[tokens_.languages[i].token];
      const float total = kernels::log_sum_exp(scores);
      for (const float score : scores) reading.languages.push_back(std::exp(score - total));
      return std::nullopt;
    };
    return nn::Generation{.prompt = {{tokens_.start}}, .choose = weigh};
  });
  for (const Reading& reading : batch) {
    for (std::size_t i = 0; i < votes_.size(); ++i) votes_[i] += reading.voice * reading.languages[i];
  }
}

nn::Generation Listener::writing_of(Reading& reading) const {
  reading.language = language_for(reading);
  const std::vector<int> prompt = tokens_.prompt(reading.language);
  const int size = reading.window.size();
  int voice_until = size;
  while (voice_until > 0 && voice_in(reading.window.parts({voice_until, size})) < enough_voice_seconds) --voice_until;
  const bool doubtful = detect_voice_ && reading.voice < enough_voice_seconds;
  reading.writer = {tokens_,
                    {.seconds = size * chunk_seconds,
                     .voice_until = voice_until * chunk_seconds,
                     .most_tokens = whisper_.decoder().position_embeddings.rows - static_cast<int>(prompt.size()),
                     .temperature = reading.temperature,
                     .hopeless_log_probability = doubtful ? std::optional(hopeless) : std::nullopt}};
  return {.prompt = {prompt}, .choose = [&reading](std::span<float> logits) { return reading.writer.choose(logits); }};
}

int Listener::language_for(const Reading& reading) const {
  if (given_language_) return *given_language_;
  const int own = index_of_most(reading.languages);
  const int usual = index_of_most(votes_);
  // A recording may change its language, but a window that is short or unclear follows the others.
  const bool clear = reading.languages[own] > 0.9 && (reading.voice >= 3 || !detect_voice_);
  return clear || votes_[usual] == 0 ? own : usual;
}

double Listener::voice_in(std::span<const Span> spans) const {
  double seconds = 0;
  for (const Span& span : spans) seconds += voice_seconds(stretch_.chunks, span);
  return seconds;
}

// A line that covers pieces from far apart cannot be given one time, so they are heard again in separate windows.
bool Listener::split_at_distant_joins(const Reading& reading) {
  constexpr int distant = chunks_in(2);
  std::vector<int> breaks;
  for (const Line& line : reading.writer.lines()) {
    const std::vector<Span> parts = reading.window.locate(positions_of(line));
    if (!believes(reading, line, voice_in(parts))) continue;
    for (std::size_t i = 1; i < parts.size(); ++i) {
      if (parts[i].begin - parts[i - 1].end > distant) breaks.push_back(parts[i].begin);
    }
  }
  if (breaks.empty()) return false;
  std::vector<Span> pieces;
  for (const Span& piece : reading.window.pieces()) {
    if (std::ranges::count(breaks, piece.begin) > 0)
      jobs_.push_back({Window(std::exchange(pieces, {})), 0, reading.retries});
    pieces.push_back(piece);
  }
  jobs_.push_back({Window(std::move(pieces)), 0, reading.retries});
  return true;
}

// Whisper writes for any sound, so the less the detector heard, the surer Whisper must be. Its own probability of no
// speech is of no use here: music often gets under 0.2.
bool Listener::believes(const Reading& reading, const Line& line, double voice) const {
  const float own = line.mean_log_probability();
  if (voice >= enough_voice_seconds) return own > hopeless;
  // An invented line grows likelier each time that it is repeated, so the whole window must hold up too.
  const float window = reading.writer.mean_log_probability();
  if (!detect_voice_) return std::min(own, window) > plausible;
  constexpr std::size_t tokens_of_a_phrase = 5;
  const int signs = static_cast<int>(own > convincing) + static_cast<int>(line.tokens.size() >= tokens_of_a_phrase) +
                    static_cast<int>(reading.voice >= enough_voice_seconds);
  return window > convincing && own > plausible && signs >= 2;
}

void Listener::review(const Reading& reading) {
  if (split_at_distant_joins(reading)) return;
  int done = 0;
  for (const Line& line : reading.writer.lines()) {
    const Span positions = positions_of(line);
    const std::vector<Span> parts = reading.window.locate(positions);
    const double voice = voice_in(parts);
    // Speech has three or more tokens a second, so a long line with half of that has skipped some. Where Whisper has
    // failed once already, it gets no such allowance.
    const double least_pace = reading.retries == 0 ? 1.5 : 3;
    const bool skips =
        voice > std::max(4.0, static_cast<double>(line.tokens.size()) / least_pace) && reading.retries < most_retries;
    std::string text = trimmed(tokens_.tokenizer.decode(line.tokens), " \n");
    if (skips || text.empty() || !believes(reading, line, voice)) continue;
    retry(reading, {std::exchange(done, positions.end), positions.begin});
    const Segment& segment =
        segments_.emplace_back(parts.front().begin * chunk_seconds, parts.back().end * chunk_seconds, std::move(text));
    seconds_written_[reading.language] += segment.end - segment.start;
  }
  retry(reading, {done, reading.window.size()});
}

// Whisper may pass over speech, stop before it ends, or fall into a loop.
void Listener::retry(const Reading& reading, Span positions) {
  const std::vector<Span> missed = reading.window.parts(positions);
  if (reading.retries == most_retries || voice_in(missed) < 1) return;
  for (const Window& window : pack_windows(missed, stretch_.chunks, retry_capacities[reading.retries])) {
    const bool same = window.pieces() == reading.window.pieces();
    jobs_.push_back({window, same ? reading.temperature + temperature_step : 0, reading.retries + 1});
  }
}

}  // namespace vidask::models
