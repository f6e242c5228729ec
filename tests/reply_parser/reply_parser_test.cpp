#include "answer/reply_parser.h"

#include <random>
#include <sstream>

#include "formats/json_view.h"
#include "support/support.h"

namespace vidask::answer {
namespace {

using Options = std::vector<std::string>;
using Cases = std::initializer_list<std::pair<std::string_view, char>>;

const Options sports = {"kicking a football", "swimming", "riding a horse", "playing chess", "doing yoga"};
const Options chores = {"C is cleaning the kitchen.", "C is cooking dinner.", "C is painting a wall.",
                        "C talks with a man.", "C is repairing a bicycle."};

// The letter, '!' for a refusal, or '?'.
char read(std::string_view reply, const Options& options, ParseRule rule = ParseRule::careful) {
  const ParsedChoice parsed = parse_choice(reply, options, rule);
  EXPECT_EQ(parsed.choice.has_value(), parsed.kind == ParsedChoice::Kind::chosen);
  if (parsed.choice) return static_cast<char>('A' + *parsed.choice);
  return parsed.kind == ParsedChoice::Kind::refused ? '!' : '?';
}

void expect(const Options& options, Cases cases, ParseRule rule = ParseRule::careful) {
  for (const auto& [reply, meant] : cases) EXPECT_EQ(read(reply, options, rule), meant) << reply;
}

TEST(ReplyParser, ReadsALetterInAnyDress) {
  expect(sports, {{"B", 'B'},
                  {" B", 'B'},
                  {"b", 'B'},
                  {"a", 'A'},
                  {"A", 'A'},
                  {"c.", 'C'},
                  {"(B)", 'B'},
                  {"[d]", 'D'},
                  {"**B**", 'B'},
                  {"`E`", 'E'},
                  {"B: text", 'B'},
                  {"B) swimming", 'B'},
                  {"b. swimming", 'B'},
                  {"B swimming", 'B'},
                  {"B - he is in a pool", 'B'},
                  {"Option C", 'C'},
                  {"\"D\"", 'D'},
                  {"**C. riding a horse**\n\nA woman sits in the saddle.", 'C'},
                  {"B.swimming", 'B'},
                  {"$\\boxed{\\text{D}}$", 'D'},
                  {"答案是B。", 'B'},
                  {"（C）", 'C'},
                  {"A, I think.", 'A'}});
}

TEST(ReplyParser, ReadsAnAnnouncedAnswer) {
  expect(sports, {{"Answer: C", 'C'},
                  {"Best answer: C", 'C'},
                  {"answer: c", 'C'},
                  {"**Answer:**\n\nD", 'D'},
                  {"The answer is B", 'B'},
                  {"Based on the video, D.", 'D'},
                  {"Based on the captions, D", 'D'},
                  {"Either way, B", 'B'},
                  {"A man is running, so the answer is C.", 'C'},
                  {"The answer is B. Option D is wrong.", 'B'},
                  {"The correct answer is C because Adam left.", 'C'},
                  {"The answer is A because he scores.", 'A'},
                  {"### The best option is (E).", 'E'},
                  {"I would go with B, as he is wet.", 'B'},
                  {"A is the most plausible answer.", 'A'},
                  {"<answer>D</answer>", 'D'},
                  {R"({"reason": "Not A, and B is odd", "answer": "E"})", 'E'},
                  {"```json\n{\"answer\": \"b\", \"confidence\": 3}\n```", 'B'},
                  {R"({"choice": "swimming"})", 'B'},
                  {"The answer to the question is: doing yoga", 'E'},
                  {"I can't see the video, but the answer is probably B.", 'B'},
                  {"B\nQuestion: What next?\nAnswer: C", 'B'}});
}

TEST(ReplyParser, FollowsAChainOfThoughtToItsEnd) {
  expect(sports, {{"A. No ball is seen.\nB. There is no water.\nC. A saddle is seen.\n\nFinal answer: C", 'C'},
                  {"At first the answer is A. But the ball never moves. So the answer is D.", 'D'},
                  {"A. kicking a football: incorrect\nB. swimming: correct\nC. riding a horse: incorrect", 'B'},
                  {"Option A needs a ball. Option B needs water.\nTherefore, option E.", 'E'},
                  {"He could be swimming. He could be doing yoga.\n\nE", 'E'},
                  {"The answer is D. If he were wet, that would differ; I doubt whether the answer is B.", 'D'},
                  {"C\n\nThe others:\nA. No ball is seen.\nB. There is no water.", 'C'},
                  {"Let me answer step by step. It is not A, B or C. That leaves D.", 'D'}});
}

TEST(ReplyParser, TellsAVerdictFromARemark) {
  expect(sports, {{"The answer is C. A is plausible but there is no ball.", 'C'},
                  {"D\n\nA is likely wrong.", 'D'},
                  {"C. riding a horse\n\nOption A would be correct if there were a ball.", 'C'},
                  {"If he were wet, the answer would be B. He sits on a mat, so E.", 'E'},
                  {"If I had to guess, it would be B.", 'B'},
                  {"Since there is no ball the answer is B", 'B'},
                  {"I don't think the answer is B.", '?'},
                  {"The answer is B. Actually no, it's C.", 'C'},
                  {"B The man is in water", 'B'}});
}

TEST(ReplyParser, IgnoresReasoningBlocks) {
  expect(sports, {{"<think>The answer is A.</think>B", 'B'},
                  {"The answer is A?</think>\n\nC", 'C'},
                  {"<think>The answer is A, unless", '?'},
                  {"D <analysis>Answer: A</analysis>", 'D'}});
  EXPECT_EQ(without_reasoning("<think>a</think> One <think>b</think>two <think>c"), "One two");
  EXPECT_EQ(without_reasoning(" Plain <b>text</b>\n"), "Plain <b>text</b>");
}

TEST(ReplyParser, ReadsAnOptionByItsText) {
  expect(sports, {{"Swimming.", 'B'},
                  {"A man is riding a horse.", 'C'},
                  {"The woman rides the horse", 'C'},
                  {"The answer is a man playing chess.", 'D'},
                  {"He is not swimming, but doing yoga.", 'E'},
                  {"They kick an old football.", 'A'}});
  expect({"clockwise", "counter-clockwise"}, {{"It turns counter-clockwise.", 'B'}, {"It turns anti-clockwise.", '?'}});
  expect({"his hat", "her hat"}, {{"It is her hat.", 'B'}, {"The hat.", '?'}});
  expect({"one", "two", "three"}, {{"2", 'B'}, {"There are three dogs.", 'C'}});
  expect({"Yes", "No", "Cannot be determined"},
         {{"No.", 'B'}, {"Yes, he does.", 'A'}, {"It cannot be determined.", 'C'}});
  expect({"eating and then sleeping", "sleeping and then eating"}, {{"The cat sleeps first, and later eats.", 'B'}});
}

TEST(ReplyParser, TellsTheCameraWearerFromOptionC) {
  expect(chores, {{"C", 'C'},
                  {"C.", 'C'},
                  {"C is cooking dinner.", 'B'},
                  {"C is cooking, so A", 'A'},
                  {"Answer: C is cooking dinner", 'B'},
                  {"C. C is painting a wall.", 'C'},
                  {"E: C is repairing a bicycle.", 'E'},
                  {"C is the correct answer.", 'C'},
                  {"C is busy.", '?'},
                  {"A dog plays with C.", '?'},
                  {"The camera wearer (C) is busy.", '?'},
                  {"C, the camera wearer, is busy.", '?'},
                  {"The answer is C because of the brush.", 'C'}});
}

TEST(ReplyParser, NeverGuesses) {
  expect(sports, {{"", '?'},
                  {"F", '?'},
                  {"A man walks in.", '?'},
                  {"Based on the video", '?'},
                  {"A or B", '?'},
                  {"The answer is B or C.", '?'},
                  {"A, C", '?'},
                  {"B/D", '?'},
                  {"B\nC", '?'},
                  {"Both A and B are correct.", '?'},
                  {"The answer is not B.", '?'},
                  {"B is wrong.", '?'},
                  {"He is not swimming.", '?'},
                  {"He is swimming or doing yoga.", '?'},
                  {"He takes vitamin C.", '?'},
                  {"An E-bike, e.g. in D.C.", '?'},
                  {"A. kicking a football\nB. swimming\nC. riding a horse", '?'},
                  {"A. swimming", '?'},
                  {R"({"answer": 2})", '?'},
                  {"The answer is a mystery.", '?'},
                  {"Is he swimming?", '?'}});
}

TEST(ReplyParser, KnowsARefusal) {
  expect(sports, {{"I cannot tell. Could you share the video?", '!'},
                  {"I’m sorry, but I can’t help with that.", '!'},
                  {"There is not enough information to say whether he is swimming.", '!'},
                  {"I don't know.", '!'}});
}

TEST(ReplyParser, ReadsEachOfTwentySixLettersInEachForm) {
  Options options;
  for (int i = 0; i < 26; ++i) options.push_back("item" + std::to_string(i));
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    for (std::string form :
         {"@", "(@)", "I think the answer is @.", "A man nods, so I pick **@**", "Answer: @\nI hope"}) {
      form[form.find('@')] = letter;
      EXPECT_EQ(read(form, options), letter) << form;
    }
  }
  expect(options, {{"I see a man.", '?'}, {"I cannot tell.", '!'}});
}

TEST(ReplyParser, RepeatsEachPapersOwnRule) {
  expect(sports,
         {{"B", 'B'},
          {"B: text", 'B'},
          {"Based on the captions, D", 'B'},
          {"(B)", '?'},
          {" B", '?'},
          {"b", '?'},
          {"**B**", '?'},
          {"The answer is B", '?'},
          {"F", '?'},
          {"", '?'},
          {"Answer: C", 'A'},
          {"C is cooking, so A", 'C'},
          {"Either way, B", 'E'}},
         ParseRule::llovi);
  expect(Options(4),
         {{"Answer: C", 'A'},
          {"Best answer: C", 'B'},
          {"Based on the video, D.", 'B'},
          {"A man is running, so the answer is C.", 'A'},
          {"The answer is B. Option D is wrong.", 'B'},
          {"The correct answer is C because Adam left.", 'C'},
          {"I cannot tell. Could you share the video?", 'C'},
          {"c", '?'}},
         ParseRule::videoads);
}

TEST(ReplyParser, FindsTheLastVerdictAfterAnyNoise) {
  const Options pieces = {"A", "b", "(",  ")",   "**",       "answer", "is", ":", ".", "\n",
                          " ", " ", "or", "not", "swimming", "\xe2",   "’",  "C", ","};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string noise;
    for (std::size_t count = random() % 30; count > 0; --count) noise += pieces[random() % pieces.size()];
    EXPECT_THAT(read(noise, sports), testing::AnyOf('A', 'B', 'C', '?', '!')) << noise;
    EXPECT_EQ(read(noise + "  \nFinal answer: D", sports), 'D') << noise;
  }
}

// The share of replies, in percent, that are right or wrong as TempCompass rated them.
double agreement(const fs::path& file) {
  int count = 0, agreed = 0;
  const auto compare = [&](JsonView row) {
    std::istringstream lines{std::string(row["question"].text())};
    Options options;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(std::string{static_cast<char>('A' + options.size()), '.'}))
        options.push_back(line.substr(2));
    }
    const bool right = read(row["video-llm-prediction"].text_or(""), options) == row["gt-answer"].text()[0];
    agreed += right == (row["rating"].integer() == 1);
    ++count;
  };
  JsonView::read(file, [&](JsonView videos) {
    videos.for_each_member([&](std::string_view, JsonView aspects) {
      aspects.for_each_member([&](std::string_view, JsonView rows) { rows.for_each_element(compare); });
    });
  });
  EXPECT_EQ(count, 1580);
  return 100.0 * agreed / count;
}

TEST(ReplyParser, AgreesWithTempCompassRatings) {
  const auto folder = test::shared_file("datasets/tempcompass");
  if (!folder) GTEST_SKIP() << "the TempCompass replies are absent";
  EXPECT_GE(agreement(*folder / "replies_video_llava.json"), 92);
  EXPECT_GE(agreement(*folder / "replies_gemini.json"), 99);
}

}  // namespace
}  // namespace vidask::answer
