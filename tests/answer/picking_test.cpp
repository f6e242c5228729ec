#include "answer/picking.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "answer/evidence.h"
#include "support/support.h"

namespace vidask::answer {
namespace {

using testing::ElementsAre;
using testing::Field;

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
}

TEST(TimeCues, ReadsPartsOfTheVideo) {
  for (const char* question : {"Who is there at the end?", "How does the clip end?", "What is in the final scene?"}) {
    EXPECT_EQ(window_of(question), (TimeSpan{150, 200})) << question;
  }
  EXPECT_EQ(window_of("Who is there at the very beginning of the video?"), (TimeSpan{0, 50}));
  EXPECT_EQ(window_of("Who wins in the second half?"), (TimeSpan{100, 200}));
  EXPECT_EQ(window_of("What differs between the start and the end?"), (TimeSpan{0, 200}));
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

models::Embedding direction(double angle) {
  return {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
}

const models::Embedding on_topic = direction(0);
const models::Embedding off_topic = direction(M_PI / 2);

// A caption for each second, none of them on topic.
Material plain_video(int seconds) {
  Material material{.duration = static_cast<double>(seconds)};
  for (int t = 0; t < seconds; ++t) material.captions.push_back({TimeSpan(t, t + 1), "caption", off_topic, t + 0.5});
  return material;
}

TEST(Picking, FindsWhatMatchesTheQuestionOrAnOption) {
  Material material = plain_video(1000);
  material.captions[123].meaning = on_topic;
  material.captions[777].meaning = direction(M_PI);
  EXPECT_THAT(pick_frames(material, {{{on_topic}, {direction(M_PI)}}}, 4), testing::IsSupersetOf({123, 777}));
}

TEST(Picking, FindsTheFrameThatIsOnScreenDuringMatchingSpeech) {
  Material material = plain_video(1000);
  material.speech = {{{10, 11}, "other", off_topic}, {{600.2, 600.9}, "line", on_topic}};
  EXPECT_THAT(pick_frames(material, {{{on_topic}}}, 1), ElementsAre(600));
  EXPECT_THAT(pick_speech(material, {{{on_topic}}}, 1), ElementsAre(1));
}

TEST(Picking, FirstAndLastDecideBetweenEqualMatches) {
  Material material = plain_video(100);
  for (const int i : {20, 50, 80}) material.captions[i].meaning = on_topic;
  EXPECT_THAT(pick_frames(material, {{{on_topic}}, {}, TimeCues::Lean::early}, 1), ElementsAre(20));
  EXPECT_THAT(pick_frames(material, {{{on_topic}}, {}, TimeCues::Lean::late}, 1), ElementsAre(80));
}

TEST(Picking, AQueryCanAskForTheNeighbourOfItsMatch) {
  Material material = plain_video(100);
  material.captions[40].meaning = on_topic;
  EXPECT_THAT(pick_frames(material, {{{on_topic, -1}}}, 1), ElementsAre(39));
  EXPECT_THAT(pick_frames(material, {{{on_topic, 1}}}, 1), ElementsAre(41));
}

TEST(Picking, AnEmptyWindowGivesTheNearestFrame) {
  EXPECT_THAT(pick_frames(plain_video(10), {{{on_topic}}, TimeSpan{20, 30}}, 4), ElementsAre(9));
}

TEST(Picking, FillsItsCountInOrderInsideTheWindowWithNoLongGap) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> angle(0, 2 * M_PI);
  for (int round = 0; round < 300; ++round) {
    const int seconds = 1 + random() % 200;
    Material material = plain_video(seconds);
    for (Passage& caption : material.captions) caption.meaning = direction(angle(random));
    const std::size_t first = random() % seconds;
    const std::size_t length = 1 + random() % (seconds - first);
    const std::size_t count = 2 + random() % 30;
    const Focus focus{{{direction(angle(random))}, {direction(angle(random))}}, TimeSpan(first, first + length)};

    const Picks picks = pick_frames(material, focus, count);
    ASSERT_EQ(picks.size(), std::min(count, length));
    EXPECT_GE(picks.front(), first);
    EXPECT_LT(picks.back(), first + length);
    for (std::size_t i = 1; i < picks.size(); ++i) {
      ASSERT_LT(picks[i - 1], picks[i]);
      EXPECT_LE(picks[i] - picks[i - 1], length / (count / 2) + 2);
    }
  }
}

TEST(Evidence, AttentionDecidesBetweenEqualCaptions) {
  const std::vector<Evidence> evidence =
      find_evidence(plain_video(10), {{2, 5, 8}}, {on_topic, on_topic, {2, 5, 8}, {0.3F, 0.5F, 0.2F}}, 2);
  EXPECT_THAT(evidence, ElementsAre(Field(&Evidence::start, 5), Field(&Evidence::start, 2)));
  EXPECT_EQ(evidence.front().source, Evidence::Source::frame);
  EXPECT_EQ(evidence.front().frame_time, 5.5);
}

TEST(Evidence, AMomentThatBarelyTouchesTheNamedTimeLosesToOneInsideIt) {
  const Material material = plain_video(10);
  const auto starts_within = [&](TimeSpan window) {
    std::vector<double> starts;
    for (const Evidence& evidence :
         find_evidence(material, {{4, 5}}, {on_topic, on_topic, {4, 5}, {0.6F, 0.4F}, window}, 2)) {
      starts.push_back(evidence.start);
    }
    return starts;
  };
  EXPECT_THAT(starts_within({4, 6}), ElementsAre(4, 5));
  EXPECT_THAT(starts_within({4.98, 6}), ElementsAre(5));
  EXPECT_THAT(starts_within({5.2, 5.3}), ElementsAre(5));
}

TEST(Evidence, IsOnlyWhatWasShownAndNotFarBehindTheBest) {
  Material material = plain_video(10);
  material.captions[7].meaning = on_topic;
  material.speech = {{{3, 4}, "line", direction(0.3)}};
  const std::vector<Evidence> evidence = find_evidence(material, {{2, 5}, {0}}, {on_topic, on_topic}, 3);
  ASSERT_THAT(evidence, ElementsAre(Field(&Evidence::text, "line")));
  EXPECT_EQ(evidence.front().source, Evidence::Source::speech);
}

}  // namespace
}  // namespace vidask::answer
