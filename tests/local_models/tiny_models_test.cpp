#include "formats/json.h"
#include "models/local/local_chat.h"
#include "nn/tokenizer/unicode.h"
#include "support/support.h"

namespace vidask::models {
namespace {

using test::fails_with;

class TinyModels : public testing::Test {
 protected:
  // A copy that the test may change.
  fs::path checkpoint(const std::string& family) const {
    fs::remove_all(folder / family);
    fs::copy(source / family, folder / family);
    fs::copy(source / "tokenizer.json", folder / family);
    return folder / family;
  }
  static void change(const fs::path& file, const Json& values) {
    Json content = read_json(file);
    content.merge_patch(values);
    replace_file(file, content.dump());
  }

  fs::path source = test::source_folder() / "tests/local_models/tiny";
  Json expected = read_json(source / "expected.json");
  test::TemporaryFolder folder;
  test::ScopedEnvironment cache{"VIDASK_CACHE", folder / "cache"};
  ThreadPool pool{2};
  Runtime full{pool, Precision::full};
  ChatRequest chat{.messages = {{Message::Role::user, {" Who is ", "Zoë?\n"}},
                                {Message::Role::assistant, {"A girl."}},
                                {Message::Role::user, {"A or B?"}}},
                   .max_tokens = 40};
};

TEST_F(TinyModels, EachFamilysPromptAndLettersEqualTransformers) {
  chat.reply_prefix = "Answer:";
  for (char letter = 'A'; letter <= 'Z'; ++letter) chat.choices.push_back({' ', letter});
  for (const char* family : {"llama", "qwen2", "qwen3"}) {
    SCOPED_TRACE(family);
    LocalChat model(LocalModel(open_checkpoint(checkpoint(family), {}), full));
    EXPECT_EQ(model.prompt_for(chat).tokens, expected[family]["tokens"].get<std::vector<int>>());
    EXPECT_THAT(model.reply_to(chat).choice_log_probabilities,
                testing::Pointwise(testing::FloatNear(1e-3), expected[family]["letters"].get<std::vector<float>>()));
    EXPECT_EQ(model.context_tokens(), 32768);
    EXPECT_TRUE(model.abilities().is_small);
    EXPECT_FALSE(model.image_fit());
    EXPECT_THAT([&] { model.encode({}); }, fails_with(ErrorCode::usage, "reads only text"));
  }
}

TEST_F(TinyModels, LlamasScalingIsReadInItsEarlierSpelling) {
  const fs::path model = checkpoint("llama");
  const float before = load_chat_model(model, full)->reply_to(chat).mean_log_probability;
  Json scaling = read_json(model / "config.json")["rope_parameters"];
  scaling.erase("rope_theta");
  change(model / "config.json", {{"rope_parameters", nullptr}, {"rope_scaling", scaling}, {"rope_theta", 500}});
  EXPECT_EQ(load_chat_model(model, full)->reply_to(chat).mean_log_probability, before);
}

TEST_F(TinyModels, AnyOfTheEndTokensEndsAReply) {
  const fs::path model = checkpoint("qwen2");
  EXPECT_GT(load_chat_model(model, full)->reply_to(chat).reply_tokens, 1);
  Json every = Json::array();
  for (int id = 0; id < 290; ++id) every.push_back(id);
  replace_file(model / "generation_config.json", Json{{"eos_token_id", every}}.dump());
  EXPECT_EQ(load_chat_model(model, full)->reply_to(chat).reply_tokens, 1);
}

// Random bytes make many broken and unfinished characters.
TEST_F(TinyModels, StreamedPiecesAreValidAndAddUpToTheReply) {
  const auto model = load_chat_model(checkpoint("qwen3"), full);
  std::vector<std::string> streamed(40);
  std::atomic<int> pieces = 0;
  std::size_t sent = 0;
  model->run([&]() -> std::optional<ChatJob> {
    if (sent == streamed.size()) return std::nullopt;
    chat.sampling = {.temperature = 3, .seed = sent};
    std::string& text = streamed[sent++];
    return ChatJob{chat, [&text](const Reply& reply) { EXPECT_EQ(text, reply.text); },
                   [&text, &pieces](std::string_view piece) {
                     EXPECT_EQ(nn::repair_utf8(piece), piece);
                     text += piece;
                     ++pieces;
                   }};
  });
  EXPECT_GT(pieces, 200);
}

TEST_F(TinyModels, WithoutTokensForTheLettersChoicesAreIgnored) {
  const fs::path folder_of_model = checkpoint("qwen2");
  change(folder_of_model / "tokenizer.json", {{"model", {{"merges", Json::array()}}}});
  const auto model = load_chat_model(folder_of_model, full);
  EXPECT_FALSE(model->abilities().weighs_choices);
  const Reply free = model->reply_to(chat);
  chat.choices = {" A", " B"};
  EXPECT_EQ(model->reply_to(chat).text, free.text);
}

TEST_F(TinyModels, WhatWouldBeComputedWronglyIsRefused) {
  const auto loading = [&](const char* file, const char* values) {
    return [=, this] {
      const fs::path model = checkpoint("qwen2");
      change(model / file, Json::parse(values));
      load_chat_model(model, full);
    };
  };
  const auto refused = [](const char* words) { return fails_with(ErrorCode::unsupported, words); };
  EXPECT_THAT(loading("tokenizer_config.json", R"({"chat_template": null})"), refused("no chat template"));
  EXPECT_THAT(loading("tokenizer_config.json", R"({"chat_template": "[INST]"})"), refused("does not know"));
  EXPECT_THAT(loading("tokenizer_config.json", R"({"chat_template": "<|im_start|>assistant\\n<think>"})"),
              refused("always thinks"));
  EXPECT_THAT(loading("config.json", R"({"rope_scaling": {"type": "yarn"}})"), refused("yarn"));
  EXPECT_THAT(loading("config.json", R"({"use_sliding_window": true})"), refused("use_sliding_window"));
  EXPECT_THAT(loading("config.json", R"({"quantization_config": {"bits": 4}})"), refused("quantization_config"));
  EXPECT_THAT(loading("config.json", R"({"rms_norm_eps": 1e300})"), refused("rms_norm_eps"));
  EXPECT_THAT(loading("config.json", R"({"eos_token_id": 1e30})"), refused("eos_token_id"));
}

TEST_F(TinyModels, ClipEqualsTransformers) {
  std::vector<Image> images{{16, 16}};
  for (int i = 0; i < 16 * 16 * 3; ++i) images.front().rgb.push_back(i * 7 % 256);
  EXPECT_THAT(load_frame_encoder(checkpoint("clip"), full)->embed(images).front(),
              testing::Pointwise(testing::FloatNear(2e-4), unit_length(expected["clip"].get<Embedding>())));
}

TEST(SmolLm, AnswersInWordsAndByLetter) {
  ThreadPool pool(2);
  const auto model = load_chat_model("smollm2-135m", {pool});
  const ChatRequest open{.messages = {{.parts = {"What is the capital of France?"}}}, .max_tokens = 20};
  const ChatRequest closed{.messages = {{.parts = {"Is Paris in France? Answer Yes or No."}}},
                           .choices = {" No", " Yes"}};
  const std::vector<Reply> replies = model->reply_to_all({open, closed});
  EXPECT_THAT(replies[0].text, testing::HasSubstr("Paris"));
  EXPECT_EQ(replies[0].finish, Reply::Finish::stop);
  EXPECT_EQ(replies[1].text, "Yes");
  EXPECT_TRUE(model->abilities().weighs_choices);
}

}  // namespace
}  // namespace vidask::models
