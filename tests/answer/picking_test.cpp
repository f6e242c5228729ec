#include "answer/picking.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "answer/question_forms.h"
#include "support/support.h"

namespace vidask::answer {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::optional<TimeSpan> window_of(std::string_view question) { return read_time_cues(question, 200).window; }

TEST(TimeCues, ReadsClockTimes) {
  for (const char* question : {"What happens at 1:30?", "AT 01:30, who is there?", "Who is there around 90s?",
                               "What is seen at the 90 second mark?", "Who waves at 1 minute 30 seconds?",
                               "What is shown at about 0:01:30.", "Who is there at 1.5 min?"}) {
    EXPECT_EQ(window_of(question), (TimeSpan{88.5, 91.5})) << question;
  }
  EXPECT_EQ(window_of("What happens between 1:00 and 1:20?"), (TimeSpan{60, 80}));
  EXPECT_EQ(window_of("What happens between 1 and 2 minutes?"), (TimeSpan{60, 120}));
  EXPECT_EQ(window_of("What moves from 10-20 s?"), (TimeSpan{10, 20}));
  EXPECT_EQ(window_of("Who is in the first 10 seconds?"), (TimeSpan{0, 10}));
  EXPECT_EQ(window_of("Who is in the last 2 minutes?"), (TimeSpan{80, 200}));
  EXPECT_EQ(window_of("What comes just before 0:30?"), (TimeSpan{27, 30}));
  EXPECT_EQ(window_of("What comes until 1 h 2 min 3 s?")->end, 3723);
  EXPECT_EQ(window_of("What comes until " + std::string(306, '9') + " hours?")->end, 3600e9);
}

TEST(TimeCues, ReadsPartsOfTheVideo) {
  for (const char* question : {"Who is there at the end?", "How does the clip end?", "What is in the final scene?"}) {
    EXPECT_EQ(window_of(question), (TimeSpan{150, 200})) << question;
  }
  EXPECT_EQ(window_of("Who is there at the very beginning of the video?"), (TimeSpan{0, 50}));
  EXPECT_EQ(window_of("Who wins in the second half?"), (TimeSpan{100, 200}));
  EXPECT_EQ(window_of("What differs between the start and the end?"), (TimeSpan{0, 200}));
}

TEST(TimeCues, PartsAreThoseOfTheRangeAndTheClockIsTheVideos) {
  EXPECT_EQ(read_time_cues("Who is in the first 5 seconds?", 200, 100).window, (TimeSpan{100, 105}));
  EXPECT_EQ(read_time_cues("Who is there at the end?", 200, 100).window, (TimeSpan{175, 200}));
  EXPECT_EQ(read_time_cues("Who is there at 2:00?", 200, 100).window, (TimeSpan{118.5, 121.5}));
}

TEST(TimeCues, LeavesOtherUsesOfTheWordsAlone) {
  for (const char* question :
       {"What is at the end of the road?", "Who looks at 3 dogs?", "Does the clock show 1:30?", "Who left at 1:30 pm?",
        "What is in the middle of the table?", "How does it change from start to end?", "Why does he start running?",
        "Who sits between 2 and 3 men?"}) {
    EXPECT_EQ(window_of(question), std::nullopt) << question;
  }
}

TEST(TimeCues, LeansOnlyWhenOneEndIsNamed) {
  EXPECT_EQ(read_time_cues("What colour is the first car?", 200).lean, TimeCues::Lean::early);
  EXPECT_EQ(read_time_cues("Who comes last?", 200).lean, TimeCues::Lean::late);
  EXPECT_EQ(read_time_cues("Do the first and the last car match?", 200).lean, TimeCues::Lean::none);
}

TEST(TimeCues, ReadsLandmarks) {
  EXPECT_EQ(read_time_cues("What is shown just before the title?", 200).landmark,
            (Landmark{Landmark::Side::before, true, "the title"}));
  EXPECT_EQ(read_time_cues("After the dog barks, who comes?", 200).landmark,
            (Landmark{Landmark::Side::after, false, "the dog barks"}));
  EXPECT_EQ(read_time_cues("Does he eat before or after the walk?", 200).landmark, std::nullopt);
  EXPECT_EQ(read_time_cues("Was she seen before?", 200).landmark, std::nullopt);
}

TEST(TimeCues, AnyRunOfWordsGivesAnOrderedWindow) {
  const std::vector<std::string> words = {"at",
                                          "between",
                                          "and",
                                          "from",
                                          "to",
                                          "the",
                                          "first",
                                          "last",
                                          "before",
                                          "after",
                                          "just",
                                          "end",
                                          "half",
                                          "1:30",
                                          "1:2:3:4",
                                          "1.2.3",
                                          "5",
                                          "0",
                                          "seconds",
                                          "min",
                                          "-",
                                          ",",
                                          ":",
                                          "\xff",
                                          "é",
                                          "1e999",
                                          "",
                                          "of",
                                          std::string(400, '9')};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string question;
    for (unsigned i = random() % 8; i > 0; --i) question += words[random() % words.size()] + (random() % 5 ? " " : "");
    if (const std::optional<TimeSpan> window = window_of(question)) {
      EXPECT_TRUE(window->start <= window->end && std::isfinite(window->end)) << question;
    }
  }
}

// A caption for each second, and queries that match nothing until they are told to.
class Picking : public testing::Test {
 protected:
  void make_video(int seconds, std::vector<Passage> speech = {}) {
    material = {.duration = static_cast<double>(seconds), .speech = std::move(speech)};
    for (int t = 0; t < seconds; ++t) material.captions.push_back({TimeSpan(t, t + 1), std::to_string(t), {}, t + 0.5});
    lines = lines_of(material);
  }

  Matches matching(const Picks& places) const {
    Matches matches(lines.size());
    for (const std::size_t i : places) matches[i] = 1;
    return matches;
  }

  Material material;
  std::vector<Line> lines;
};

TEST_F(Picking, FindsWhatMatchesTheQuestionOrAnOption) {
  make_video(1000);
  EXPECT_THAT(pick_frames(lines, {{matching({123, 124, 125}), matching({777})}}, 2), ElementsAre(123, 777));
}

TEST_F(Picking, FindsTheFrameThatIsOnScreenDuringMatchingSpeech) {
  make_video(1000, {{{600.2, 600.9}, "line"}, {{700, 701}, "other"}});
  const Focus focus{{matching({601})}};
  EXPECT_THAT(pick_frames(lines, focus, 1), ElementsAre(600));
  EXPECT_THAT(pick_lines(lines, focus, 1, Evidence::Source::speech), ElementsAre(601));
}

TEST_F(Picking, FirstAndLastDecideBetweenEqualMatches) {
  make_video(100);
  const Matches matches = matching({20, 50, 80});
  EXPECT_THAT(pick_frames(lines, {{matches}, {.lean = TimeCues::Lean::early}}, 1), ElementsAre(20));
  EXPECT_THAT(pick_frames(lines, {{matches}, {.lean = TimeCues::Lean::late}}, 1), ElementsAre(80));
}

TEST_F(Picking, TheBestLineBringsItsNeighbours) {
  make_video(1000);
  EXPECT_THAT(pick_lines(lines, {{matching({400})}}, 12), testing::IsSupersetOf({399, 400, 401}));
}

TEST_F(Picking, ALineThatIsRepeatedDoesNotCrowdOutTheNextBest) {
  make_video(1000);
  Matches matches = matching({900});
  for (int i = 0; i < 500; ++i) std::tie(material.captions[i].text, matches[i]) = std::pair("again", 1.1F);
  EXPECT_THAT(pick_lines(lines, {{matches}}, 16), testing::Contains(900));
}

TEST_F(Picking, AnEmptyWindowGivesTheNearestCaption) {
  make_video(10);
  const Focus focus{{matching({})}, {TimeSpan{20, 30}}};
  EXPECT_THAT(pick_frames(lines, focus, 4), ElementsAre(9));
  EXPECT_THAT(pick_lines(lines, focus, 4), ElementsAre(9));
}

TEST_F(Picking, FillsItsCountInOrderInsideTheWindowWithNoLongGap) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    const int seconds = 1 + random() % 200;
    make_video(seconds);
    const std::size_t first = random() % seconds;
    const std::size_t length = 1 + random() % (seconds - first);
    const std::size_t count = 4 + random() % 30;
    Focus focus{{matching({}), matching({})}, {TimeSpan(first, first + length)}};
    for (Matches& query : focus.queries) std::ranges::generate(query, [&] { return random() % 100 / 100.0F; });

    for (const Picks& picks : {pick_frames(lines, focus, count), pick_lines(lines, focus, count)}) {
      ASSERT_EQ(picks.size(), std::min(count, length));
      EXPECT_GE(picks.front(), first);
      EXPECT_LT(picks.back(), first + length);
      for (std::size_t i = 1; i < picks.size(); ++i) {
        ASSERT_LT(picks[i - 1], picks[i]);
        EXPECT_LE(picks[i] - picks[i - 1], length / (count / 4) + 2);
      }
    }
  }
}

TEST(Matching, ARareWordCountsInAnyFormAndACommonOneHardly) {
  Material material;
  for (int i = 0; i < 50; ++i) material.captions.push_back({TimeSpan(i, i + 1), "A man walks."});
  material.screen_text = {{{7.5, 8}, "Zoë's 'prices': 4711"}};
  const Matcher matcher(material, nullptr);
  const Matches matches = matcher.match("Which price does the walking man pay?");
  EXPECT_GT(matches[8], 10 * matches[7]);
  EXPECT_GT(matches[7], 0);
  EXPECT_THAT(matcher.naming("the 4711 of zoë"), ElementsAre(8));
  EXPECT_THAT(matcher.naming("the man's price"), IsEmpty());
  EXPECT_THAT(matcher.naming("the"), IsEmpty());
}

TEST(QuestionForms, YesOrNo) {
  for (const Question& question : std::vector<Question>{
           {"Is there a dog?"}, {"Can you see a dog?"}, {"Does it rain, yes or no?"}, {"A dog?", {"no.", " YES"}}}) {
    EXPECT_TRUE(is_yes_or_no(question)) << question.text;
  }
  for (const Question& question : std::vector<Question>{{"Is the car red or blue?"},
                                                        {"Can you describe the dog?"},
                                                        {"Is there a dog, and what does it do?"},
                                                        {"What is there?"},
                                                        {"Is it?", {"Yes", "Yes"}},
                                                        {"Is it?", {"Yes", "No", "Maybe"}}}) {
    EXPECT_FALSE(is_yes_or_no(question)) << question.text;
  }
}

TEST(QuestionForms, OnlyADenialOfTheMainClauseAsksForTheAbsent) {
  for (const char* text : {"Which of these is never shown?", "What doesn't appear?",
                           "All are seen EXCEPT:", "Which animal can't be seen?", "Which of these does he not do?"}) {
    EXPECT_TRUE(asks_for_the_absent({text, {"a", "b"}})) << text;
  }
  for (const char* text : {"Why does he not go?", "What is the man who is not smiling doing?", "Which is shown?",
                           "What can't the llama cross?", "Who does not want to leave?"}) {
    EXPECT_FALSE(asks_for_the_absent({text, {"a", "b"}})) << text;
  }
}

TEST(QuestionForms, OptionsAreStepsOnlyWhenOrderIsAskedFor) {
  EXPECT_THAT(steps_of_options({"What happens?", {"First rain, and then sun.", "Sun -> rain"}}),
              ElementsAre(ElementsAre("rain", "sun"), ElementsAre("sun", "rain")));
  EXPECT_EQ(steps_of_options({"In what order?", {"a, b", "c; d; e"}}).size(), 2);
  EXPECT_THAT(steps_of_options({"Which colours?", {"red, green", "blue, white"}}), IsEmpty());
  EXPECT_THAT(steps_of_options({"In what order?", {"a, b", ","}}), IsEmpty());
}

TEST(QuestionForms, ThingsPresumedAreThoseThatAFrameCouldShow) {
  EXPECT_THAT(things_presumed({"What is the old man holding near the well?"}), ElementsAre("old man", "well"));
  EXPECT_THAT(things_presumed({"What does the old man hold for the second visitor?"}), ElementsAre("old man"));
  for (const char* text : {"What colour is the opening scene of the video?", "What does the ad ask the viewer to do?",
                           "What is the firm selling?", "What is the moral?", "Which route do the visitors take?"}) {
    EXPECT_THAT(things_presumed({text}), IsEmpty()) << text;
  }
}

}  // namespace
}  // namespace vidask::answer
