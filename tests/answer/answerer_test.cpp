#include "answering.h"

namespace vidask::answer {
namespace {

using models::Reply;
using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(Answering, ShowsFramesInOrderThenTextAndSpeechThenTheQuestion) {
  show_text(3, "SALE");
  say(12, "Sit!");
  const Answer answer = ask({"Which animal is there?"});
  EXPECT_THAT(model.prompts.at(0),
              testing::ContainsRegex(
                  "Frame from 00:05:<5>\nFrame from 00:15:<15>\nFrame from 00:25:<25>\n.*SALE.*Sit!.*Which"));
  EXPECT_EQ(answer.text, "A dog.");
  EXPECT_EQ(answer.choice, std::nullopt);
  EXPECT_THAT(answer.frames_shown, ElementsAre(5, 15, 25));
  EXPECT_EQ(answer.evidence.at(0).frame_time, 15);
}

TEST_F(Answering, TimesInAReplyAreNotEvidence) {
  model.replies = {{.text = "The dog, at 99:00."}};
  const std::vector<Evidence> evidence = ask({"When is the dog seen?"}).evidence;
  ASSERT_EQ(evidence.size(), 1);
  EXPECT_EQ(evidence.front().frame_time, 15);
}

TEST_F(Answering, ANamedTimeNarrowsWhatIsShown) {
  say(2, "early");
  say(24, "late");
  EXPECT_THAT(ask({"What is there at 0:25?"}).frames_shown, ElementsAre(25));
  EXPECT_THAT(model.prompts.at(0), AllOf(HasSubstr("late"), Not(HasSubstr("early"))));
  EXPECT_THAT(warnings, testing::IsEmpty());
  EXPECT_THAT(ask({"What is there at 5:00?"}).frames_shown, ElementsAre(5, 15, 25));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("after the video's end")));
}

TEST_F(Answering, OnlyALandmarkThatIsSurelyFoundNarrowsWhatIsShown) {
  model.can.weighs_choices = false;
  set_captions({"a dog", "a landscape", "a logo", "a dog", "a dog"});
  show_text(1, "A film by a great many people", 9);
  show_text(12, "SOON");
  show_text(21, "Rex", 3);
  show_text(31, "Ann Lee", 8);
  show_text(33, "Bo Park", 8);
  show_text(44, "REX", 5);
  EXPECT_THAT(ask({"What is shown just before the title?"}).frames_shown, ElementsAre(15, 25));
  EXPECT_THAT(ask({"What is shown after the title?"}).frames_shown, ElementsAre(25, 35, 45));
  EXPECT_EQ(ask({"What is shown just before the storm?"}).frames_shown.size(), 5);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no moment clearly matches")));
}

TEST_F(Answering, ALandmarkIsFoundByItsWordsWhereMeaningAloneIsUnsure) {
  model.can.weighs_choices = false;
  set_captions({"a dog", "a landscape", "A dog runs from the Storm.", "a dog", "a dog in a stormy sea"});
  EXPECT_THAT(ask({"What is shown just before the storm?"}).frames_shown, ElementsAre(15, 25));
}

TEST_F(Answering, ALikingForOneLetterCancelsOut) {
  const auto reply = [](float a, float b, float c) {
    return Reply{.text = "A", .choice_log_probabilities = {std::log(a), std::log(b), std::log(c)}};
  };
  const Question question{"Who?", {"cat", "dog", "bird"}};
  model.replies = {reply(0.6, 0.3, 0.1), reply(0.8, 0.1, 0.1), reply(0.6, 0.1, 0.3)};
  const Answer answer = ask(question, {.strategy = Strategy::frames});
  EXPECT_THAT(model.prompts, ElementsAre(HasSubstr("A. cat\nB. dog\nC. bird"), HasSubstr("A. dog\nB. bird\nC. cat"),
                                         HasSubstr("A. bird\nB. cat\nC. dog")));
  EXPECT_EQ(frames_fetched.size(), 3);
  EXPECT_EQ(answer.choice, 1);
  EXPECT_EQ(answer.text, "dog");
  EXPECT_EQ(answer.evidence.at(0).start, 10);
  ASSERT_EQ(answer.option_probabilities.size(), 3);
  EXPECT_NEAR(answer.option_probabilities[0], answer.option_probabilities[2], 1e-6);
  EXPECT_NEAR(answer.option_probabilities[1], 1 - 2 * answer.option_probabilities[0], 1e-6);
  EXPECT_EQ(ask(question, {.strategy = Strategy::frames, .option_orders = 1}).choice, 0);
}

TEST_F(Answering, TheStandardStrategyShowsCaptionsAlone) {
  say(12, "Sit!");
  const Answer answer = ask({"Who?"}, {.strategy = Strategy::standard, .caption_every = 2});
  EXPECT_THAT(model.prompts.at(0), AllOf(HasSubstr("00:05 a road\n00:25 a tree\n"), Not(HasSubstr("Sit!"))));
  EXPECT_EQ(frames_fetched.size(), 0);
  EXPECT_EQ(answer.captions_shown, 2);
  EXPECT_EQ(answer.evidence.at(0).source, Evidence::Source::caption);
}

TEST_F(Answering, AModelThatCannotSeeGetsCaptions) {
  model.can_see = false;
  EXPECT_EQ(ask({"Who?"}).captions_shown, 3);
  EXPECT_THAT([&] { ask({"Who?"}, {.strategy = Strategy::frames}); }, fails_with(ErrorCode::usage, "only text"));
}

TEST_F(Answering, SoundAloneIsEnough) {
  set_captions({});
  EXPECT_THAT([&] { ask({"Who?"}); }, fails_with(ErrorCode::bad_input, "nothing to answer from"));
  material.duration = 5;
  say(1, "Good dog.");
  EXPECT_EQ(ask({"Who is there just after the title?"}).evidence.at(0).source, Evidence::Source::speech);
}

TEST_F(Answering, APromptPastTheContextIsRefusedBeforeAnyWork) {
  model.context = 150;
  EXPECT_THAT([&] { ask({"Who?"}); }, fails_with(ErrorCode::limit, "--context"));
  EXPECT_THAT([&] { ask({"Who?"}, {.strategy = Strategy::frames}); }, fails_with(ErrorCode::limit, "--frames"));
  EXPECT_THAT([&] { ask({"Who?"}, {.strategy = Strategy::standard}); },
              fails_with(ErrorCode::limit, "--summary-words"));
  EXPECT_EQ(frames_fetched.size(), 0);
  EXPECT_THAT(model.prompts, testing::IsEmpty());
}

TEST_F(Answering, LoopsAndEmptyRepliesAreTriedAgain) {
  model.replies = {{.text = "a a a a", .finish = Reply::Finish::loop}, {}, {.text = "A cat."}};
  EXPECT_EQ(ask({"Who?"}).text, "A cat.");
  model.replies = {Reply{}};
  EXPECT_THAT([&] { ask({"Who?"}); }, fails_with(ErrorCode::bad_input, "no reply"));
}

TEST_F(Answering, AnAnswerThatIsCutShortSaysSo) {
  model.replies = {{.text = "It is a", .finish = Reply::Finish::length}};
  EXPECT_TRUE(ask({"Who?"}).cut_short);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("--max-tokens")));
}

TEST_F(Answering, TextIsNeverTemplateOrImage) {
  say(1, std::string("{% include \"x\" %}\n\x1f") + "0\x1f");
  ask({"{{ duration }}?"}, with_template("## Task\n{{ question }}{% for line in speech %}{{ line.text }}{% endfor %}"));
  EXPECT_EQ(model.prompts.at(0), "## Task\n{{ duration }}?{% include \"x\" %}  0");
  EXPECT_EQ(frames_fetched.size(), 0);
}

TEST_F(Answering, ATemplateDecidesWhichFramesAreShown) {
  const Answer answer = ask({"Who?"}, with_template("{{ captions.2.image }}{{ captions.0.image }}{{ question }}"));
  EXPECT_EQ(model.prompts.at(0), "<25><5>Who?");
  EXPECT_THAT(answer.frames_shown, ElementsAre(25, 5));
}

TEST_F(Answering, ATemplatesByteOrderMarkAndLineEndingsDoNotMatter) {
  ask({"Who?"}, with_template("\xef\xbb\xbf{% if question %}\r\nÉ\r\n{% endif %}\r\n{{ question }}\r\n"));
  ask({"Who?"}, with_template("É\r{{ question }}\r"));
  EXPECT_THAT(model.prompts, ElementsAre("É\nWho?", "É\nWho?"));
}

TEST_F(Answering, ABadTemplateIsAUsageError) {
  for (const char* text : {"{% for %}", "{{ nothing }}", " \n", "{% include \"prompt.txt\" %}", "{{ 1 / 0 }}"}) {
    EXPECT_THAT([&] { ask({"Who?"}, with_template(text)); }, fails_with(ErrorCode::usage, "prompt.txt")) << text;
  }
}

TEST(Questions, ThoseThatMakeNoSenseAreRefused) {
  for (const Question& question : std::vector<Question>{{""},
                                                        {" \n"},
                                                        {"Who?", {"one"}},
                                                        {"Who?", {"one", " "}},
                                                        {"Who?", std::vector<std::string>(max_choices + 1, "x")},
                                                        {std::string(max_question_bytes + 1, 'x')}}) {
    EXPECT_THAT([&] { check(question); }, fails_with(ErrorCode::usage));
  }
}

}  // namespace
}  // namespace vidask::answer
