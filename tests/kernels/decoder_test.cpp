#include <algorithm>
#include <map>

#include "formats/json.h"
#include "kernels/cpu.h"
#include "nn/generator.h"
#include "nn/sampling.h"
#include "random_matrix.h"
#include "support/support.h"

namespace vidask::nn {
namespace {

using test::fails_with;
using test::OwnedMatrix;
using testing::ElementsAre;

constexpr int vocabulary = 50;
constexpr TransformerShape shape{.layers = 2,
                                 .width = 48,
                                 .heads = 6,
                                 .key_heads = 2,
                                 .head_size = 8,
                                 .hidden = 70,
                                 .activation = kernels::Activation::silu,
                                 .rms_norm = true,
                                 .causal = true,
                                 .rotary = {1e4}};

std::string safetensors_file(const Json& header, const std::string& data) {
  const std::string text = header.dump();
  const std::uint64_t size = text.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof(size)) + text + data;
}

std::string random_checkpoint() {
  std::map<std::string, std::pair<int, int>> sizes{{"tokens", {vocabulary, 48}}, {"norm", {48, 1}}};
  for (const std::string layer : {"0.", "1."}) {
    sizes.insert({{layer + "n1", {48, 1}},
                  {layer + "n2", {48, 1}},
                  {layer + "q", {48, 48}},
                  {layer + "k", {16, 48}},
                  {layer + "v", {16, 48}},
                  {layer + "o", {48, 48}},
                  {layer + "gate", {70, 48}},
                  {layer + "up", {70, 48}},
                  {layer + "down", {48, 70}}});
  }
  std::mt19937 random(1);
  Json header;
  std::string data;
  for (const auto& [name, size] : sizes) {
    const OwnedMatrix matrix(size.first, size.second, random, size.second == 1 ? 1 : 0.2F);
    const std::size_t begin = data.size();
    data.append(reinterpret_cast<const char*>(matrix.values.data()), matrix.values.size() * sizeof(float));
    header[name + ".weight"] = {{"dtype", "F32"}, {"shape", size}, {"data_offsets", {begin, data.size()}}};
  }
  return safetensors_file(header, data);
}

using Logits = std::vector<float>;

class TinyDecoder : public testing::Test {
 protected:
  TinyDecoder() { replace_file(file, random_checkpoint()); }

  void load(Precision precision, const TransformerShape& asked = shape) {
    const auto files = [&] {
      ++packings;
      return std::vector{file};
    };
    memory = Weights::load({"tiny", files, folder / "packed", precision}, pool, {}, [&](Weights& weights) {
      decoder = {
          .token_embeddings = weights.table("tokens.weight", vocabulary, 48),
          .transformer = {weights, asked, {"", {"n1", "q", "k", "v", "o"}, {}, "n2", "up", "down", "gate", "", "norm"}},
          .head = weights.linear({48, vocabulary, precision}, {{"tokens", vocabulary}})};
    });
  }

  // Feeds each prompt `steps` more tokens, which are 1, 2, 3 and so on, and returns its last logits.
  std::vector<Logits> last_logits(const std::vector<Prompt>& prompts, int steps, int batch_size, ThreadPool& threads) {
    std::vector<Logits> results(prompts.size());
    std::size_t sent = 0;
    Generator(decoder, threads, batch_size).run([&]() -> std::optional<Generation> {
      if (sent == prompts.size()) return std::nullopt;
      const auto choose = [&result = results[sent], steps, token = 0](std::span<float> logits) mutable {
        result.assign(logits.begin(), logits.end());
        return ++token <= steps ? std::optional(token) : std::nullopt;
      };
      return Generation{.prompt = prompts[sent++], .choose = choose, .on_end = [](auto) {}};
    });
    return results;
  }
  Logits alone(const Prompt& prompt, int steps = 0) {
    ThreadPool one(1);
    return last_logits({prompt}, steps, 1, one).front();
  }

  test::TemporaryFolder folder;
  fs::path file = folder / "model.safetensors";
  ThreadPool pool{3};
  int packings = 0;
  WeightMemory memory;
  Decoder decoder;
};

// Prompts that share starts of any length with the one before, some with rows that differ under equal tokens.
std::vector<Prompt> related_prompts(std::mt19937& random, Precision precision) {
  std::vector<Prompt> prompts;
  Prompt prompt;
  for (int i = 0; i < 24; ++i) {
    if (i % 6 != 5) prompt.tokens.resize(random() % (prompt.tokens.size() + 1));
    std::erase_if(prompt.inserts, [&](const Prompt::Insert& insert) { return insert.position + 5 > prompt.size(); });
    if (i % 3 == 0) {
      prompt.inserts.push_back({prompt.size(), 5});
      prompt.tokens.insert(prompt.tokens.end(), 5, 0);
    }
    if (i % 3 != 2 && !prompt.inserts.empty()) {
      prompt.inserts.back().rows =
          std::make_shared<std::string>(pack_rows(OwnedMatrix(5, 48, random).view(), precision));
    }
    for (int added = i % 6 == 5 ? 0 : 1 + random() % 150; added > 0; --added)
      prompt.tokens.push_back(random() % vocabulary);
    prompts.push_back(prompt);
  }
  return prompts;
}

TEST_F(TinyDecoder, BatchesThreadsAndSharedPrefixesDoNotChangeTheLogits) {
  std::mt19937 random(2);
  for (const Precision precision : {Precision::full, Precision::fast}) {
    load(precision);
    const std::vector<Prompt> prompts = related_prompts(random, precision);
    const std::vector<Logits> together = last_logits(prompts, 4, 7, pool);
    for (std::size_t i = 0; i < prompts.size(); ++i) {
      EXPECT_LE(test::relative_error(together[i], alone(prompts[i], 4)), precision == Precision::full ? 1e-4 : 0) << i;
    }
  }
}

TEST_F(TinyDecoder, GeneratingTokensEqualsReadingThemAcrossSteps) {
  load(Precision::full);
  for (const int length : {1, 62, 1700}) {
    Prompt prompt;
    for (int i = 0; i < length; ++i) prompt.tokens.push_back(i * i % vocabulary);
    const Logits generated = alone(prompt, 3);
    prompt.tokens.insert(prompt.tokens.end(), {1, 2, 3});
    EXPECT_LT(test::relative_error(generated, alone(prompt)), 1e-4) << length;
  }
}

TEST_F(TinyDecoder, PacksOnceAndAgainWhenThePackedFileIsDamaged) {
  load(Precision::fast);
  const Logits first = alone({{1, 2, 3}});
  load(Precision::fast);
  EXPECT_EQ(packings, 1);

  memory.reset();
  for (const auto& entry : fs::directory_iterator(folder / "packed")) fs::resize_file(entry, entry.file_size() / 2);
  replace_file(folder / "packed/left-by-a-kill.tmp", "x");
  load(Precision::fast);
  EXPECT_EQ(packings, 2);
  EXPECT_EQ(alone({{1, 2, 3}}), first);
  EXPECT_FALSE(fs::exists(folder / "packed/left-by-a-kill.tmp"));
}

TEST_F(TinyDecoder, PackingRemovesWhatOtherVersionsPacked) {
  load(Precision::full);
  const std::vector<fs::path> kept = files_under(folder / "packed");
  const std::string& library = kernels::instructions().library;
  const std::vector stale{folder / "packed/fast-onednn-1.0.0-isa-e7-v3.bin",
                          folder / ("packed/fast-" + library + "-isa-e7-v1.bin")};
  for (const fs::path& path : stale) replace_file(path, "x");
  load(Precision::fast);
  EXPECT_THAT(files_under(folder / "packed"),
              testing::AllOf(testing::IsSupersetOf(kept), testing::SizeIs(kept.size() + 2)));
}

struct Load {
  int steps = 0;
  int most_in_flight = 0;
};

// Each prompt is 3,000 tokens that depend on its entry in `subjects`, then one of its own. It runs for 20 tokens.
Load load_of(const Decoder& decoder, ThreadPool& pool, const std::vector<int>& subjects, int most_tokens) {
  Load load;
  int sent = 0;
  int in_flight = 0;
  const auto next = [&]() -> std::optional<Generation> {
    if (sent == std::ssize(subjects)) return std::nullopt;
    Prompt prompt{std::vector(3000, subjects[sent])};
    prompt.tokens.push_back(sent++);
    load.most_in_flight = std::max(load.most_in_flight, ++in_flight);
    return Generation{.prompt = prompt,
                      .choose = [left = 20](auto) mutable { return --left > 0 ? std::optional(1) : std::nullopt; },
                      .on_end = [&](auto) { --in_flight; },
                      .most_tokens = most_tokens};
  };
  Generator(decoder, pool, 48).run(next, [&] { ++load.steps; });
  return load;
}

TEST_F(TinyDecoder, ALongStartIsReadOnceForAllThatAreInFlight) {
  load(Precision::fast);
  std::vector<int> subjects(48);
  for (int i = 0; i < 48; ++i) subjects[i] = i % 2;
  // Reading each prompt would take two steps.
  EXPECT_LE(load_of(decoder, pool, subjects, 20).steps, 5 + 20);
}

TEST_F(TinyDecoder, PromptsWaitWhenTheirMemoryCouldPassAGigabyte) {
  load(Precision::fast);
  const int half = static_cast<int>((std::size_t{1} << 29) / decoder.transformer.bytes_per_position());
  EXPECT_EQ(load_of(decoder, pool, {1, 1, 1, 1, 1}, half).most_in_flight, 2);
  // Their common start counts once.
  EXPECT_EQ(load_of(decoder, pool, {1, 1, 1, 1, 1}, half - 2000).most_in_flight, 3);
}

TEST_F(TinyDecoder, AWrongOrDamagedCheckpointGetsAClearError) {
  TransformerShape other = shape;
  other.hidden = 71;
  EXPECT_THAT([&] { load(Precision::fast, other); }, fails_with(ErrorCode::bad_input, "config.json calls for 71 x 48"));
  other = shape;
  other.layers = 3;
  EXPECT_THAT([&] { load(Precision::fast, other); }, fails_with(ErrorCode::bad_input, "has no tensor 2.q.weight"));

  const std::string whole = random_checkpoint();
  const std::string not_numbers = whole.substr(0, whole.size() - 4) + "\xFF\xFF\xFF\xFF";
  for (const std::string& content :
       {std::string(), whole.substr(0, 5), whole.substr(0, 200), whole.substr(0, whole.size() - 1),
        std::string("version https://git-lfs"), safetensors_file(Json::array(), ""),
        safetensors_file({{"a", {{"dtype", 1}}}}, ""), not_numbers}) {
    replace_file(file, content);
    EXPECT_THAT([&] { load(Precision::fast); }, fails_with(ErrorCode::bad_input, "model.safetensors"));
  }
}

TEST(Safetensors, ReadsBothKindsOfHalfFromUnalignedShards) {
  const test::TemporaryFolder folder;
  const auto shard = [&](const std::string& type, const std::string& data) {
    replace_file(folder / type,
                 safetensors_file({{type, {{"dtype", type}, {"shape", {2}}, {"data_offsets", {1, 5}}}}}, "-" + data));
    return folder / type;
  };
  const std::vector files{shard("F16", "\x01\x3C\x01\xC0"), shard("BF16", "\x81\x3F\x01\xC0"), shard("I16", "abcd")};
  const Safetensors tensors(files);
  EXPECT_THAT(tensors.read("F16", 2), ElementsAre(1 + 0x1p-10F, -2 - 0x1p-9F));
  EXPECT_THAT(tensors.read("BF16", 2), ElementsAre(1 + 0x1p-7F, -2 - 0x1p-6F));
  EXPECT_THAT([&] { tensors.read("I16", 2); }, fails_with(ErrorCode::unsupported, "F32, F16 and BF16"));
}

TEST(Sampling, DrawsFromTheNucleusInProportion) {
  const std::vector<float> logits{std::log(0.1F), std::log(0.6F), std::log(0.3F)};
  std::mt19937_64 random(1);
  EXPECT_EQ(sample_token(logits, 0, 1, random), 1);
  std::array<int, 3> counts{};
  for (int i = 0; i < 3000; ++i) ++counts.at(sample_token(logits, 1, 0.8F, random));
  EXPECT_EQ(counts[0], 0);
  EXPECT_NEAR(counts[1], 2000, 100);
}

TEST(Sampling, ALoopIsThreeRoundsAndTwoDozenTokens) {
  for (const int period : {1, 5, 8, 30}) {
    std::vector<int> tokens{-1, -2};
    while (!ends_in_loop(tokens) && tokens.size() < 999) tokens.push_back(static_cast<int>(tokens.size()) % period);
    EXPECT_EQ(tokens.size(), 2 + std::max(24, 3 * period));
  }
}

}  // namespace
}  // namespace vidask::nn
