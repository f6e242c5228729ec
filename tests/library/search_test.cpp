#include "library/search/search.h"

#include <random>

#include "library/leads.h"
#include "library/search/query.h"
#include "library/search/vector_codes.h"
#include "store/schema.h"
#include "support/support.h"

namespace vidask::test {
namespace {

using library::Hit;
using Kind = store::Track::Kind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

const std::vector<std::string> lines = {"A dog runs along the beach.",
                                        "The chef chops onions in a kitchen.",
                                        "Zyxelon costs $3.99 at the café.",
                                        "A red car stops at the lights.",
                                        "The car is red.",
                                        "Hmm.",
                                        "今日は東京タワーに行きました。",
                                        "猫が寝ています。",
                                        "Москва большой город.",
                                        "Я люблю чай.",
                                        "मुझे किताब पसंद है",
                                        "ฉันชอบกินข้าวผัด",
                                        "나는 학교에 갑니다"};

// With the real text encoder.
class Searching : public testing::Test {
 protected:
  store::Video add(const std::string& name) {
    replace_file(folder / name, name);
    return store->identify(folder / name, [] { return store::Description{1000}; });
  }

  // One line in every ten seconds.
  store::Video say(const std::string& name, const std::vector<std::string>& texts, const char* recipe = "",
                   const char* origin = "", Kind kind = Kind::speech) {
    std::vector<Segment> segments;
    for (double start = 0; const std::string& text : texts) {
      segments.push_back({start, start + 4, text});
      start += 10;
    }
    const store::Video video = add(name);
    store::Track track = store->track(video, kind, recipe);
    track.origin = origin;
    store->save(track, segments);
    return video;
  }

  void caption(const store::Video& video, const char* recipe, TimeSpan span, const char* text) {
    store->save_moments(store->track(video, Kind::plan, recipe), {{span, {span.start}}});
    store->add_caption(store->track(video, Kind::captions, recipe), {span.start}, text);
  }

  timeline::Context context() { return {*store, shelf}; }
  std::vector<Hit> find(const std::string& query) { return library::search(context(), {query}).moments; }
  std::vector<std::string> texts(const std::string& query) {
    std::vector<std::string> found;
    for (const Hit& hit : find(query)) found.push_back(hit.text);
    return found;
  }

  TemporaryFolder folder;
  std::optional<store::Store> store{std::in_place, folder / "store", 0};
  ThreadPool pool{1};
  timeline::ModelShelf shelf{pool, Precision::fast};
};

TEST_F(Searching, ByMeaningByWordsAndByPhrase) {
  say("a", lines);
  EXPECT_THAT(texts("a puppy at the seaside"), ElementsAre(lines[0]));
  EXPECT_THAT(texts("someone cooking"), ElementsAre(lines[1]));
  for (const char* query : {"ZYXELON", "zyxelon's", "3.99", "cafe"}) EXPECT_EQ(texts(query).at(0), lines[2]) << query;
  EXPECT_THAT(texts("red cars"), UnorderedElementsAre(lines[3], lines[4]));
  EXPECT_THAT(texts("\"red car\""), ElementsAre(lines[3]));
  EXPECT_THAT(texts("“is red” car"), ElementsAre(lines[4]));
  EXPECT_THAT(texts("\"red dog\""), IsEmpty());
  for (const char* query : {"xqzv plorf", "asdfghjkl", "hhmmmq", "🙂", "自行车", "quantum chromodynamics"}) {
    EXPECT_THAT(texts(query), IsEmpty()) << query;
  }
}

TEST_F(Searching, OtherScriptsAreFoundByTheirWords) {
  say("a", lines);
  const std::map<std::string, int> queries = {{"東京", 6},   {"ﾀﾜｰ", 6},  {"猫", 7},   {"МОСКВА", 8},
                                              {"किताब", 10}, {"ข้าว", 11}, {"학교", 12}};
  for (const auto& [query, line] : queries) EXPECT_THAT(texts(query), ElementsAre(lines[line])) << query;
}

TEST_F(Searching, AQueryIsNeverSyntax) {
  say("a", lines);
  for (const char* query : {"dog NOT beach", "dog*", "words: dog", "NEAR(dog", "-dog ^", "\"dog", "dog'); --"}) {
    EXPECT_THAT(texts(query), testing::Contains(lines[0])) << query;
  }
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto pieces =
      std::to_array<std::string>({"\"", "*", "(", " ", "OR", "dog", "\xff", {'\0'}, "東", "\u0301", "”"});
  for (int round = 0; round < 100; ++round) {
    std::string query;
    while (random() % 6 != 0) query += pieces.at(random() % pieces.size());
    EXPECT_NO_THROW(find(query)) << query;
  }
}

TEST_F(Searching, SeveralSettingsAndNeighboursMakeOneMoment) {
  const store::Video video = add("a");
  caption(video, "adaptive", {10, 14}, "A dog on a beach.");
  caption(video, "dense", {11, 12}, "A dog sits on the beach.");
  caption(video, "dense", {14, 15}, "A dog walks on a beach.");
  caption(video, "dense", {15, 16}, "A kitchen.");
  caption(video, "dense", {50, 51}, "A dog runs on a beach.");
  std::vector<TimeSpan> spans;
  for (const Hit& hit : find("dog on a beach")) spans.push_back(hit.span);
  EXPECT_THAT(spans, ElementsAre(TimeSpan{10, 15}, TimeSpan{50, 51}));
}

TEST_F(Searching, TheIndexFollowsTheTracks) {
  const store::Video video = say("a", {"The password is swordfish.", "Good morning."}, "first", "a.srt");
  say("b", {"A swordfish."});
  EXPECT_EQ(texts("swordfish").size(), 2);
  EXPECT_EQ(library::search(context(), {.query = "swordfish", .videos = {{video.id}}}).moments.size(), 1);

  say("a", {"The password is marzipan.", "Good morning."}, "edited", "a.srt");
  say("a", {"", "", "HALF PRICE"}, "", "", Kind::screen_text);
  EXPECT_THAT(texts("\"swordfish\""), ElementsAre("A swordfish."));
  EXPECT_THAT(texts("marzipan"), ElementsAre("The password is marzipan."));
  EXPECT_THAT(texts("morning"), ElementsAre("Good morning."));
  EXPECT_EQ(find("price").at(0).source, Hit::Source::screen_text);

  store->remove(video);
  EXPECT_THAT(texts("marzipan"), IsEmpty());
  EXPECT_THAT(texts("swordfish"), ElementsAre("A swordfish."));
  for (const fs::path& file : files_under(folder / "store")) EXPECT_THAT(read_file(file), Not(HasSubstr("arzipan")));
}

TEST_F(Searching, AStoreOfTheFirstFormatIsSearchedAsItIs) {
  fs::create_directory(folder / "old");
  {
    store::Database old(folder / "old/timelines.sqlite", std::span(store::migrations).first(1));
    const std::vector<double> frames = {2.5};
    old.run("INSERT INTO videos VALUES (1, 'hash', '/gone.mp4', 9, '1 9 57600 1 ')");
    old.run("INSERT INTO files VALUES ('/gone.mp4', 'stamp', 1)");
    old.run("INSERT INTO tracks (video, kind, recipe) VALUES (1, 'plan', ''), (1, 'captions', ''), (1, 'speech', '')");
    old.run("INSERT INTO moments VALUES (1, 2, 3, ?, 1)", {store::blob_of(frames)});
    old.run("INSERT INTO captions VALUES (2, ?, 'A dog on a beach.')", {store::blob_of(frames)});
    old.run("INSERT INTO segments VALUES (3, 7, 8, 'Good morning.')");
  }
  store.emplace(folder / "old", 0);
  EXPECT_EQ(find("puppy by the sea").at(0).span, (TimeSpan{2, 3}));
  EXPECT_EQ(find("morning").at(0).source, Hit::Source::speech);
}

TEST_F(Searching, LeadsFollowTheTopicTheNameAndTheConversation) {
  std::map<std::int64_t, fs::path> videos;
  videos[say("harbour.mp4", {lines[0], lines[3]}).id] = "harbour.mp4";
  videos[say("town.mp4", {lines[1], lines[3]}).id] = "town.mp4";
  const auto leads = [&](const Question& question) {
    std::vector<fs::path> paths;
    for (const library::Lead& lead : library::find_leads(context(), videos, question)) paths.push_back(lead.path);
    return paths;
  };
  EXPECT_THAT(leads({"What does the chef chop?"}), ElementsAre("town.mp4"));
  EXPECT_THAT(leads({"Where does a car stop?"}), UnorderedElementsAre("harbour.mp4", "town.mp4"));
  EXPECT_THAT(leads({"Where does a car stop in the harbour video?"}), ElementsAre("harbour.mp4"));
  EXPECT_THAT(leads({.text = "Is it big?", .earlier = {{"Where does the dog run?", "Sand."}}}),
              ElementsAre("harbour.mp4"));
}

class Seeded : public testing::Test {
 protected:
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
};

TEST_F(Seeded, SignsAndBytesEstimateTheCosine) {
  std::normal_distribution<float> normal;
  for (int round = 0; round < 200; ++round) {
    std::vector<float> a(round % 2 == 0 ? 384 : 300);
    std::vector<float> b(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) b[i] = (a[i] = normal(random)) * round / 100 + normal(random);
    a = models::unit_length(a);
    b = models::unit_length(b);
    std::string signs;
    library::append_signs(b, signs);
    std::vector<float> estimates;
    library::SignScanner(a).estimate(signs, estimates);
    EXPECT_THAT(estimates, ElementsAre(testing::FloatNear(models::cosine(a, b), 0.2)));
    EXPECT_NEAR(library::cosine_with_bytes(a, library::to_bytes(b)), models::cosine(a, b), 0.003);
  }
}

TEST_F(Seeded, MomentsAreInOrderAndNeverOverlap) {
  for (int round = 0; round < 300; ++round) {
    std::vector<Hit> hits(1 + random() % 60);
    for (Hit& hit : hits) {
      const double start = random() % 200;
      hit = {{{start, start + 1 + random() % 12}}, 1 + std::int64_t(random() % 2), (1 + random() % 100) / 100.0F};
    }
    const std::vector<Hit> moments = library::merge_into_moments(hits, 20);
    EXPECT_EQ(moments.at(0).score, std::ranges::max(hits, {}, &Hit::score).score);
    EXPECT_TRUE(std::ranges::is_sorted(moments, std::greater(), &Hit::score));
    for (const Hit& a : moments) {
      EXPECT_LE(a.span.length(), library::longest_merged_seconds);
      for (const Hit& b : moments) {
        EXPECT_TRUE(&a == &b || a.video != b.video || a.span.end <= b.span.start || b.span.end <= a.span.start);
      }
    }
  }
}

}  // namespace
}  // namespace vidask::test
