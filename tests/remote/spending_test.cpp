#include "formats/hash.h"
#include "media/fixtures/fixtures.h"
#include "remote/scripted_service.h"
#include "store/schema.h"
#include "timeline/chat_roles.h"
#include "vidask/engine.h"
#include "vidask/export.h"

namespace vidask::test {
namespace {

using namespace testing;

class ReplyCache : public ScriptedService {
 protected:
  // Asks as a new process would.
  std::vector<models::Reply> ask(const std::vector<models::ChatRequest>& requests, const char* name = "openai:m") {
    store::Store store(folder / "store", 0);
    ThreadPool pool(1);
    timeline::ModelShelf shelf(pool, Precision::fast, settings);
    std::vector<models::Reply> replies = timeline::llm_of({store, shelf}, name).reply_to_all(requests);
    usage = shelf.usage().at(0);
    return replies;
  }

  ModelUsage usage;
};

TEST_F(ReplyCache, AnEqualRequestIsSentOnceAndCostsNothingAgain) {
  script({completion("Yes", "length")});
  ask({saying("Hi"), saying("Hi")});
  EXPECT_THAT(usage, FieldsAre("openai:m", 2, 1, 0, 0, 20, 5, IsEmpty()));
  const models::Reply again = ask({saying("Hi")}).front();
  EXPECT_THAT(usage, FieldsAre("openai:m", 1, 1, 0, 0, 0, 0, IsEmpty()));
  EXPECT_EQ(again.text, "Yes");
  EXPECT_EQ(again.finish, models::Reply::Finish::length);
  EXPECT_EQ(chats().size(), 1);
  settings.reply_cache = false;
  ask({saying("Hi"), saying("Hi")});
  EXPECT_EQ(chats().size(), 3);
}

TEST_F(ReplyCache, AnyDifferenceMakesAnotherRequest) {
  std::vector requests(11, saying("ab"));
  requests[1].sampling.seed = 1;
  requests[2].sampling.temperature = 0.5;
  requests[3].sampling.top_p = 0.5;
  requests[4].max_tokens = 51;
  requests[5].subject = "another video";
  requests[6].choices = {" A", " B"};
  requests[7].messages[0].role = models::Message::Role::system;
  requests[8].messages[0].parts = {std::make_shared<const std::string>("ab")};
  requests[9].messages[0].parts = {std::make_shared<const std::string>("ac")};
  requests[10].reply_prefix = "Answer:";
  ask(requests);
  ask(requests, "openai:other");
  settings.reasoning = ServiceSettings::Reasoning::high;
  ask(requests);
  EXPECT_EQ(chats().size(), 33);
}

TEST_F(ReplyCache, KeepsNoErrorEmptyReplyOrLoop) {
  for (const Served& bad : {error(400, "no"), error(413, ""), completion("Half", "content_filter"), completion(" "),
                            completion(repeated("on and ", 30), "length")}) {
    script({bad});
    EXPECT_FALSE(ask({saying("Hi")}).front().is_usable());
  }
  script({completion("Yes")});
  EXPECT_EQ(ask({saying("Hi")}).front().text, "Yes");
}

TEST_F(ReplyCache, DropsTheOldestPastItsCap) {
  store::Store store(folder / "store", 0, 10'000);
  for (int i = 0; i < 30; ++i) store.add_reply(std::to_string(i), "", std::string(800, 'x'));
  for (int i = 0; i < 30; ++i) EXPECT_EQ(store.reply(std::to_string(i)).has_value(), i >= 20) << i;
}

TEST_F(ReplyCache, JoinsAStoreOfFormat1WhichStaysWhole) {
  Digest released(Digest::Kind::sha256);
  released.add(store::migrations[0]);
  ASSERT_EQ(released.finish(), "c42d9e3a7b1a2ab35f2179421de6ad92a668d6a9a0ade74502254fff522d5e7e");
  fs::create_directories(folder / "store");
  {
    store::Database old(folder / "store/timelines.sqlite", std::span(store::migrations).first(1));
    old.run("INSERT INTO videos VALUES (1, 'c0ffee', '/a.mp4', 10, 'streams')");
    old.run("INSERT INTO tracks (id, video, kind, recipe) VALUES (1, 1, 'captions', 'r')");
    old.run("INSERT INTO captions VALUES (1, ?, 'A cat.')", {store::blob_of(std::vector{1.5})});
  }
  store::Store store(folder / "store", 0);
  const store::Video video = store.videos().at(0);
  EXPECT_EQ(store.caption(store.track(video, store::Track::Kind::captions, "r"), {1.5}), "A cat.");
  store.add_reply("both", "beef c0ffee", "x");
  store.add_reply("other", "beef", "y");
  store.remove(video);
  EXPECT_FALSE(store.reply("both"));
  EXPECT_EQ(store.reply("other"), "y");
}

// Through the engine, with settings that need no local model.
class Commands : public ScriptedService {
 protected:
  Commands() {
    options.timeline = {.models = {"openai:eyes", "openai:mind"},
                        .sampling = {.method = SamplingSettings::Method::dense, .clip_seconds = 2.5},
                        .speech = {.source = SpeechSettings::Source::none},
                        .services = settings};
    options.answer.evidence = 0;
    options.answer.strategy = Strategy::summary;
  }

  AskResult ask() { return engine.ask(video, {"Which comes first?", {"Red", "Blue"}}, options); }

  std::string stored_bytes() const {
    std::string bytes;
    for (const fs::path& file : files_under(folder.path())) bytes += read_file(file);
    return bytes;
  }

  fs::path video = media_fixture("scenes.mp4");
  AskOptions options;
  Engine engine{{.store = folder / "store", .threads = 1}};
};

TEST_F(Commands, ACaptionThatIsRefusedIsMissingAndOneThatLoopsIsSampledAgain) {
  options.timeline.services.concurrency = 1;
  script({completion("Red."), completion("Gre", "content_filter"), completion(repeated("a blue ", 16), "length"),
          completion("Fine.")});
  const TrackResult track = engine.captions(video, options.timeline);
  EXPECT_EQ(track.outcome.status, Status::partial);
  EXPECT_THAT(track.outcome.missing, ElementsAre(TimeSpan{2.5, 5}));
  EXPECT_THAT(track.segments, Each(Field(&Segment::text, AnyOf("Red.", "Fine."))));
  EXPECT_THAT(track.usage, ElementsAre(FieldsAre("openai:eyes", 5, 0, 1, 0, 100, 25, IsEmpty())));
  EXPECT_GT(std::max(sent(3)["temperature"], sent(4)["temperature"]), 0);
  // A JPEG starts with FF D8 FF. Its header holds 00 B4 01 40, which is 180 by 320: the frame has kept its shape.
  EXPECT_THAT(chats()[0].body, HasSubstr("data:image/jpeg;base64,/9j/"));
  EXPECT_THAT(stored_bytes(), HasSubstr(std::string("\x08\x00\xB4\x01\x40", 5)));
  EXPECT_EQ(engine.captions(video, options.timeline).usage.at(0).requests, 1);
}

TEST_F(Commands, AQuotaThatRunsOutEndsTheCallAndFinishedCaptionsAreKept) {
  options.timeline.services.concurrency = 1;
  script({completion("Red."), completion("Green."), error(402, ""), completion("Later.")});
  EXPECT_THAT([&] { engine.captions(video, options.timeline); }, fails_with(ErrorCode::network, "quota"));
  EXPECT_EQ(engine.captions(video, options.timeline).usage.at(0).requests, 2);
}

TEST_F(Commands, ADryRunCountsEveryRoundButSendsAndStoresNothing) {
  options.timeline.services.dry_run = true;
  const AskResult planned = ask();
  EXPECT_EQ(Json::parse(to_json(ask()))["usage"], Json::parse(to_json(planned))["usage"]);
  EXPECT_THAT(engine.captions(video, options.timeline).segments, IsEmpty());
  EXPECT_THAT(server.requests(), IsEmpty());
  EXPECT_EQ(planned.answer.text, "");
  EXPECT_EQ(stored_bytes().find(" dog "), std::string::npos);
  EXPECT_EQ(engine.list().at(0).captions + engine.list().at(0).image_bytes, 0);

  options.timeline.services.dry_run = false;
  script({completion("Answer: B")});
  const AskResult real = ask();
  EXPECT_EQ(real.answer.choice, 1);
  ASSERT_THAT(planned.usage, ElementsAre(Field(&ModelUsage::requests, 4), Field(&ModelUsage::requests, 2)));
  EXPECT_EQ(chats().size(), 6);
  EXPECT_GT(planned.usage[1].prompt_tokens, options.answer.summary_words);

  options.timeline.services.dry_run = true;
  EXPECT_THAT(ask().usage, ElementsAre(FieldsAre("openai:mind", 2, 2, 0, 0, 0, 0, IsEmpty())));
}

TEST_F(Commands, UncountedTokensAreUnknownAndNotZero) {
  script({{.body = R"({"choices":[{"message":{"content":"Red."}}]})"}});
  const Json usage = Json::parse(to_json(engine.captions(video, options.timeline)))["usage"];
  EXPECT_EQ(usage["unknown"], 4);
  EXPECT_TRUE(usage["prompt_tokens"].is_null());
}

TEST_F(Commands, NoKeyIsStoredOrShownAndRemovingAVideoForgetsItsReplies) {
  set("VIDASK_API_KEYS", server.url() + "=sk-first-secret");
  options.timeline.services.base_url += "/v1?key=the-second-secret";
  respond = [](const Received& request) { return completion("A. Zebra " + request.authorization + request.target); };
  std::string shown = to_json(ask());
  for (const Option& option : ask_options(options)) shown += option.default_text;
  EXPECT_THAT(chats().at(0).authorization, HasSubstr("secret"));
  EXPECT_THAT(shown, AllOf(HasSubstr("Zebra"), Not(HasSubstr("secret"))));
  EXPECT_EQ(stored_bytes().find("-secret"), std::string::npos);
  EXPECT_NE(stored_bytes().find("Zebra"), std::string::npos);
  engine.remove({video});
  EXPECT_EQ(stored_bytes().find("Zebra"), std::string::npos);
}

}  // namespace
}  // namespace vidask::test
