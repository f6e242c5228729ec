#include "nn/tokenizer/tokenizer.h"

#include <random>

#include "models/catalog.h"
#include "support/support.h"

namespace vidask::nn {
namespace {

using test::fails_with;
using testing::ElementsAre;

Tokenizer tokenizer_of(const std::string& model) {
  return Tokenizer(models::open_checkpoint(model, {}).file("tokenizer.json"));
}

std::string random_text(std::mt19937& random) {
  static const std::vector<std::string> parts = {
      "the", "Video", "'s", "'LL",    " ",      "  ",      "\n", "\r\n", "\t",      "0",
      "42",  "½",     ".",  "?!",     "é",      "e\u0301", "ß",  "Ж",    "视频",    "한",
      "ก",   "ماذا",  "🎬", "\u200d", "\u00a0", "\u3000",  "<|", "|>",   "<image>", "<|endoftext|>"};
  std::string text;
  for (unsigned count = random() % 20; count > 0; --count) text += parts[random() % parts.size()];
  return text;
}

// The expected ids in this file come from the tokenizers package.
const std::string sample = "It's 10:45 in Zürich,  视频!\n";

TEST(Tokenizer, GivesTheReferenceIds) {
  EXPECT_THAT(tokenizer_of("smolvlm2-500m").encode(sample),
              ElementsAre(1589, 506, 216, 33, 32, 42, 36, 37, 281, 1777, 7170, 5130, 28, 216, 25792, 117, 224, 39084,
                          235, 17, 198));
  EXPECT_THAT(tokenizer_of("whisper-base").encode(sample),
              ElementsAre(3522, 311, 1266, 25, 8465, 294, 1176, 1655, 480, 11, 220, 220, 40656, 39752, 0, 198));
  EXPECT_THAT(tokenizer_of("minilm").encode(sample),
              ElementsAre(2009, 1005, 1055, 2184, 1024, 3429, 1999, 10204, 1010, 100, 100, 999));
}

TEST(Tokenizer, WordPiecesTreatNewMarksAndPunctuationAsTheReferenceDoes) {
  EXPECT_THAT(tokenizer_of("minilm").encode("a\u061Db a\u07FDb a\u1734b"), ElementsAre(100, 100, 11113));
}

TEST(Tokenizer, BytePairsGiveBackAnyText) {
  for (const char* model : {"smolvlm2-500m", "whisper-base"}) {
    const Tokenizer tokenizer = tokenizer_of(model);
    std::mt19937 random(1);
    for (int trial = 0; trial < 2000; ++trial) {
      const std::string text = random_text(random);
      ASSERT_EQ(tokenizer.decode(tokenizer.encode(text)), text) << model;
    }
  }
}

TEST(Tokenizer, WordPiecesSurviveDecodingAndEncodingAgain) {
  const Tokenizer tokenizer = tokenizer_of("minilm");
  std::mt19937 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string text = random_text(random);
    std::vector<int> ids = tokenizer.encode(text);
    std::erase(ids, tokenizer.id_of("[UNK]"));
    ASSERT_EQ(tokenizer.encode(tokenizer.decode(ids)), ids) << text;
  }
}

TEST(Tokenizer, TextNeverBecomesAMarker) {
  const std::vector<std::pair<std::string, std::string>> markers = {{"smolvlm2-500m", "<end_of_utterance>"},
                                                                    {"smolvlm2-500m", "<|im_start|>"},
                                                                    {"whisper-base", "<|0.00|>"},
                                                                    {"minilm", "[SEP]"}};
  for (const auto& [model, marker] : markers) {
    const Tokenizer tokenizer = tokenizer_of(model);
    EXPECT_THAT(tokenizer.encode(marker), testing::Not(testing::Contains(tokenizer.id_of(marker)))) << marker;
  }
}

TEST(Tokenizer, DecodingSkipsSpecialAndUnknownIdsAndStaysValidUtf8) {
  const Tokenizer tokenizer = tokenizer_of("smolvlm2-500m");
  EXPECT_EQ(tokenizer.decode(std::vector{tokenizer.id_of("<image>"), -1, tokenizer.id_of("a"), tokenizer.size()}), "a");
  std::vector<int> cut_short = tokenizer.encode("🎬");
  cut_short.pop_back();
  EXPECT_EQ(tokenizer.decode(cut_short), "\uFFFD");
  EXPECT_EQ(tokenizer.encode("caf\xE9 \xFF"), tokenizer.encode("caf\uFFFD \uFFFD"));
  EXPECT_THAT([&] { tokenizer.id_of("<no such token>"); }, fails_with(ErrorCode::bad_input, "<no such token>"));
}

TEST(Tokenizer, TakesAMegabyteWithNoBreakInIt) {
  const Tokenizer byte_pairs = tokenizer_of("smolvlm2-500m");
  for (const char filler : {'a', ' ', '7', '!'}) {
    const std::string text(1 << 20, filler);
    EXPECT_TRUE(byte_pairs.decode(byte_pairs.encode(text)) == text) << filler;
  }
  const Tokenizer word_pieces = tokenizer_of("minilm");
  EXPECT_THAT(word_pieces.encode(std::string(1 << 20, 'a')), ElementsAre(word_pieces.id_of("[UNK]")));
}

TEST(Tokenizer, RefusesOtherKindsAndDamagedFiles) {
  const test::TemporaryFolder folder;
  const fs::path file = folder / "tokenizer.json";
  const auto loading = [&](const std::string& content) {
    replace_file(file, content);
    return [&] { const Tokenizer tokenizer(file); };
  };
  EXPECT_THAT(loading(R"({"model": {"type": "Unigram"}})"), fails_with(ErrorCode::unsupported, "Unigram"));

  const std::string whole = read_file(models::open_checkpoint("minilm", {}).file("tokenizer.json"));
  for (const std::string& content : {std::string(), std::string("[]"), whole.substr(0, whole.size() / 2)}) {
    EXPECT_THAT(loading(content), fails_with(ErrorCode::bad_input, file.string()));
  }
}

}  // namespace
}  // namespace vidask::nn
