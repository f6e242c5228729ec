#include <random>

#include "models/speech/window.h"
#include "support/support.h"

namespace vidask::models {
namespace {

using testing::ElementsAre;

// Speech, music and silence, each from a moment to over a minute long.
std::vector<Chunk> random_recording(std::mt19937& random) {
  constexpr std::array<Chunk, 4> kinds{{{0.99F, -20}, {0.4F, -30}, {0.01F, -20}, {0, -120}}};
  std::vector<Chunk> chunks;
  for (auto parts = random() % 30; parts > 0; --parts) {
    const auto longest = random() % 8 == 0 ? 2500 : 120;
    const Chunk kind = kinds.at(random() % kinds.size());
    chunks.insert(chunks.end(), 1 + random() % longest, kind);
  }
  return chunks;
}

std::vector<int> chunks_of(const std::vector<Span>& spans) {
  std::vector<int> numbers;
  for (const Span& span : spans) {
    EXPECT_GT(span.size(), 0);
    for (int i = span.begin; i < span.end; ++i) numbers.push_back(i);
  }
  return numbers;
}

TEST(Spans, VoicedAndLoudSpansAreOrderedAndApartAndMissNoLongVoice) {
  for (int seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const std::vector<Chunk> chunks = random_recording(random);
    const std::vector<Span> voiced = voiced_spans(chunks);
    std::vector<int> uses(chunks.size());
    for (const std::vector<Span>& spans : {voiced, loud_spans(chunks, voiced)}) {
      ASSERT_TRUE(std::ranges::is_sorted(spans, {}, &Span::begin)) << seed;
      for (const int chunk : chunks_of(spans)) ASSERT_EQ(++uses.at(chunk), 1) << seed;
    }
    const std::vector<int> heard = chunks_of(voiced);
    for (int i = 0, run = 0; i < std::ssize(chunks); ++i) {
      run = chunks[i].voice > 0.9 ? run + 1 : 0;
      ASSERT_TRUE(run < chunks_in(0.25) || std::ranges::binary_search(heard, i)) << seed;
    }
  }
}

TEST(Windows, HoldEverySpanOnceAndWithinTheirCapacity) {
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const std::vector<Chunk> chunks = random_recording(random);
    const std::vector<Span> spans = seed % 2 == 0 ? voiced_spans(chunks) : audible_spans(chunks);
    const int capacity = std::uniform_int_distribution(chunks_in(5), Window::capacity)(random);
    std::vector<Span> pieces;
    for (const Window& window : pack_windows(spans, chunks, capacity)) {
      ASSERT_THAT(window.size(), testing::AllOf(testing::Gt(0), testing::Le(capacity))) << seed;
      pieces.insert(pieces.end(), window.pieces().begin(), window.pieces().end());
    }
    ASSERT_EQ(chunks_of(pieces), chunks_of(spans)) << seed;
  }
}

TEST(Windows, CutLongSpeechAtAPause) {
  std::vector<Chunk> chunks(chunks_in(40), {0.99F, -20});
  std::fill_n(chunks.begin() + chunks_in(25), 8, Chunk{0.1F, -45});
  const std::vector<Window> windows = pack_windows(voiced_spans(chunks), chunks);
  ASSERT_EQ(windows.size(), 2);
  EXPECT_NEAR(windows[0].size() * chunk_seconds, 25.1, 0.15);
}

TEST(Windows, PositionsMapBackToWhereTheirSamplesCameFrom) {
  for (int seed = 0; seed < 15; ++seed) {
    std::mt19937 random(seed);
    const std::vector<Chunk> chunks = random_recording(random);
    std::vector<float> recording(chunks.size() * chunk_samples);
    for (std::size_t i = 0; i < chunks.size(); ++i) recording[i * chunk_samples] = static_cast<float>(i + 1);
    for (const Window& window : pack_windows(voiced_spans(chunks), chunks)) {
      const std::vector<float> samples = window.samples(recording);
      ASSERT_EQ(samples.size(), window.size() * std::size_t{chunk_samples});
      for (int position = 0; position < window.size(); ++position) {
        const std::vector<Span> parts = window.parts({position, position + 1});
        ASSERT_EQ(samples[position * std::size_t{chunk_samples}], parts.empty() ? 0 : parts[0].begin + 1) << seed;
      }
    }
  }
}

TEST(Windows, AnyTimesAreLocatedInsideThePieces) {
  for (int seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const std::vector<Chunk> chunks = random_recording(random);
    for (const Window& window : pack_windows(voiced_spans(chunks), chunks)) {
      const std::vector<int> inside = chunks_of(window.pieces());
      for (int line = 0; line < 10; ++line) {
        const int begin = std::uniform_int_distribution(0, chunks_in(30))(random);
        const int length = std::uniform_int_distribution(0, line * line * 4)(random);
        const std::vector<int> located = chunks_of(window.locate({begin, begin + length}));
        ASSERT_TRUE(!located.empty() && std::ranges::includes(inside, located)) << seed;
      }
    }
  }
}

TEST(Windows, ALineThatGrazesThePieceBeforeItStartsInItsOwn) {
  const Window window({{100, 200}, {5000, 5100}});
  EXPECT_THAT(window.locate({90, window.size()}), ElementsAre(Span{5000, 5100}));
  EXPECT_THAT(window.locate({0, window.size()}), ElementsAre(Span{100, 200}, Span{5000, 5100}));
}

}  // namespace
}  // namespace vidask::models
