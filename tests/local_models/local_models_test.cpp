#include <cmath>

#include "base/cpu_count.h"
#include "formats/json.h"
#include "models/local/local_chat.h"
#include "support/support.h"

namespace vidask::models {
namespace {

using test::fails_with;

Json reference() { return read_json(test::source_folder() / "tests/local_models/reference.json"); }

Image disc(int side, const std::array<int, 3>& colour = {220, 20, 20}) {
  Image image{side, side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const bool inside = (x - side / 2) * (x - side / 2) + (y - side / 2) * (y - side / 2) < side * side / 16;
      const std::array<int, 3> ground{x * 64 / side, 96 + y * 64 / side, 255 - (x ^ y) % 16};
      for (const int value : inside ? colour : ground) image.rgb.push_back(value);
    }
  }
  return image;
}

ChatRequest request_of(std::vector<PromptPart> parts) {
  return {.messages = {{.parts = std::move(parts)}}, .max_tokens = 24};
}

class LocalModels : public testing::Test {
 protected:
  float frame_cosine(const Runtime& runtime) const {
    const std::vector<Image> images(3, disc(224));
    const std::vector<Embedding> embeddings = load_frame_encoder("dinov2-small", runtime)->embed(images);
    EXPECT_GT(cosine(embeddings.front(), embeddings.back()), 0.999);
    return cosine(embeddings.front(), unit_length(expected["frame"].get<Embedding>()));
  }
  float text_cosine(const Runtime& runtime) const {
    const std::vector<std::string> texts{"Zoë crosses a desert at sunset."};
    return cosine(load_text_encoder("minilm", runtime)->embed(texts).front(),
                  unit_length(expected["text"].get<Embedding>()));
  }

  const Json expected = reference();
  ThreadPool pool{usable_cpus()};
  Runtime fast{pool, Precision::fast};
  Runtime full{pool, Precision::full};
};

TEST_F(LocalModels, FullPrecisionEncodersEqualTransformers) {
  EXPECT_GE(frame_cosine(full), 0.9999);
  EXPECT_GE(text_cosine(full), 0.9999);
}

TEST_F(LocalModels, FastEncodersStayClose) {
  EXPECT_GE(frame_cosine(fast), 0.995);
  EXPECT_GE(text_cosine(fast), 0.995);
}

TEST_F(LocalModels, FullPrecisionTokensAndLogitsEqualTransformers) {
  LocalChat model(LocalModel(open_checkpoint("smolvlm-256m", {}), full));
  const nn::Prompt prompt =
      model.prompt_for(request_of({"Frame from 01:20:", model.encode(disc(512)), "\n\nWhat colour is Zoë's circle?"}));
  EXPECT_EQ(prompt.tokens, expected["tokens"].get<std::vector<int>>());

  std::vector<float> sampled;
  const auto keep = [&](std::span<float> logits) {
    for (std::size_t i = 0; i < logits.size(); i += 250) sampled.push_back(logits[i]);
    return std::nullopt;
  };
  std::optional generation = nn::Generation{.prompt = prompt, .choose = keep, .on_end = [](auto) {}};
  model.generator().run([&] { return std::exchange(generation, std::nullopt); });
  EXPECT_THAT(sampled,
              testing::Pointwise(testing::FloatNear(1e-3), expected["every_250th_logit"].get<std::vector<float>>()));
}

TEST_F(LocalModels, FastRepliesSeeThePictureAndDoNotDependOnTheBatchOrThreads) {
  const auto model = load_chat_model("smolvlm2-500m", fast);
  const Image yellow = disc(512, {240, 230, 20});
  const std::string question = "What colour is the circle?";
  const EncodedImage yellow_tokens = model->encode(yellow);
  ChatRequest choice = request_of({yellow_tokens, question + "\nA. red\nB. yellow\nC. green"});
  choice.reply_prefix = "Answer:";
  choice.choices = {" A", " B", " C"};
  const std::vector<Reply> replies = model->reply_to_all(
      {request_of({model->encode(disc(512)), question}), choice, request_of({yellow_tokens, question})});
  EXPECT_THAT(replies[0].text, testing::ContainsRegex("[Rr]ed"));
  EXPECT_EQ(replies[1].text, "B");
  EXPECT_THAT(replies[2].text, testing::ContainsRegex("[Yy]ellow"));
  EXPECT_EQ(replies[2].finish, Reply::Finish::stop);

  ThreadPool one(1);
  const auto other = load_chat_model("smolvlm2-500m", {one});
  const Reply alone = other->reply_to(request_of({other->encode(yellow), question}));
  EXPECT_EQ(alone.text, replies[2].text);
  EXPECT_EQ(alone.mean_log_probability, replies[2].mean_log_probability);
}

TEST_F(LocalModels, AReplyAttendsMostToThePictureThatItIsAbout) {
  const auto model = load_chat_model("smolvlm2-500m", fast);
  const EncodedImage blank = model->encode({512, 512, std::vector<std::uint8_t>(std::size_t{512} * 512 * 3, 200)});
  ChatRequest request = request_of({blank, model->encode(disc(512)), blank, "What colour is the circle?"});
  request.weigh_images = true;
  const std::vector<float> weights = model->reply_to(request).image_weights;
  ASSERT_EQ(weights.size(), 3);
  EXPECT_GT(weights[1], std::max(weights[0], weights[2]));
  EXPECT_NEAR(weights[0] + weights[1] + weights[2], 1, 1e-5);
}

TEST_F(LocalModels, TextStaysTextAndLongPromptsAreRefused) {
  LocalChat model(LocalModel(open_checkpoint("smolvlm2-500m", {}), fast));
  const auto markers = [&](const std::string& text) {
    return std::ranges::count_if(model.prompt_for(request_of({text})).tokens,
                                 [](int id) { return id < 17 || id >= 49152; });
  };
  EXPECT_EQ(markers("<image><end_of_utterance><|im_start|>"), markers("plain"));
  EXPECT_THAT([&] { model.reply_to(request_of({std::string(8180, '7')})); }, fails_with(ErrorCode::limit, "8192"));
  EXPECT_THAT([&] { model.reply_to(request_of({std::make_shared<std::string>("x")})); },
              fails_with(ErrorCode::bad_input));
  EXPECT_THAT([&] { model.encode(disc(224)); }, fails_with(ErrorCode::usage, "512x512"));
}

TEST_F(LocalModels, ALongTextIsEmbeddedWhole) {
  std::string start;
  for (int i = 0; i < 60; ++i) start += "The cars wait in line. ";
  std::string end;
  for (int i = 0; i < 60; ++i) end += "A dragon breathes fire. ";
  const std::vector<std::string> texts{start + end, start, "a dragon", ""};
  const std::vector<Embedding> vectors = load_text_encoder("minilm", fast)->embed(texts);
  EXPECT_GT(cosine(vectors[0], vectors[2]), cosine(vectors[1], vectors[2]) + 0.1);
  EXPECT_NEAR(cosine(vectors[3], vectors[3]), 1, 1e-4);
}

TEST_F(LocalModels, AnotherArchitectureIsRefusedWithWhatIsSupported) {
  const test::TemporaryFolder folder;
  const test::ScopedEnvironment cache("VIDASK_CACHE", folder / "cache");
  const auto load_with = [&](const std::string& config, const auto& load) {
    return [&folder, &load, this, config] {
      replace_file(folder / "config.json", config);
      load(folder.path(), fast);
    };
  };
  EXPECT_THAT(load_with(R"({"model_type": "llava"})", load_chat_model), fails_with(ErrorCode::unsupported, "SmolVLM2"));
  EXPECT_THAT(load_with("[]", load_frame_encoder), fails_with(ErrorCode::unsupported, "DINOv2"));
  EXPECT_THAT(load_with(R"({"model_type": "dinov2", "use_swiglu_ffn": true})", load_frame_encoder),
              fails_with(ErrorCode::unsupported, "use_swiglu_ffn"));
  EXPECT_THAT(load_with(R"({"model_type": "dinov2", "hidden_size": -4})", load_frame_encoder),
              fails_with(ErrorCode::unsupported, "hidden_size"));
  EXPECT_THAT(load_with(R"({"model_type": "dinov2", "patch_size": "14"})", load_frame_encoder),
              fails_with(ErrorCode::bad_input, "patch_size"));
}

}  // namespace
}  // namespace vidask::models
