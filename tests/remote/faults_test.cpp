#include <random>

#include "models/remote/reply_text.h"
#include "remote/scripted_service.h"

namespace vidask::test {
namespace {

using namespace std::chrono_literals;
using namespace testing;
using Finish = models::Reply::Finish;
using Faults = ScriptedService;

struct Case {
  int status;
  std::string body;
};

std::string google_limit(const std::string& violation) {
  return R"([{"error":{"code":429,"message":"Check your quota and billing","status":"RESOURCE_EXHAUSTED","details":[)"
         R"({"violations":[)" +
         violation + R"(]},{"retryDelay":"0.002s"}]}}])";
}

TEST_F(Faults, PassingOnesAreTriedAgain) {
  for (const auto& [status, body] : std::vector<Case>{
           {429, R"({"error":{"code":"rate_limit_exceeded","message":"Limit 900, Used 800, Requested 200"}})"},
           {429, R"({"error":{"code":"429","message":"exceeded the token rate limit of your pricing tier"}})"},
           {429, google_limit(R"({"quotaId":"RequestsPerMinutePerProject"})")},
           {529, R"({"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}})"},
           {503, R"({"error":"server busy"})"},
           {502, "<html>Bad gateway</html>"},
           {408, ""},
           {409, "{}"}}) {
    script({error(status, body), error(status, body), completion("Yes")});
    EXPECT_EQ(open().reply_to(saying("Hi")).text, "Yes") << body;
  }
}

TEST_F(Faults, ThoseOfOneRequestFailItAloneAndAtOnce) {
  const std::vector<std::pair<Case, Finish>> cases = {
      {{400, R"({"error":{"code":"context_length_exceeded","message":"x"}})"}, Finish::overflow},
      {{400, R"({"object":"error","message":"'max_tokens' is not supported: maximum context length is 9"})"},
       Finish::overflow},
      {{400, R"({"error":{"type":"exceed_context_size_error","n_ctx":9}})"}, Finish::overflow},
      {{400, R"({"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}})"}, Finish::overflow},
      {{400, R"([{"error":{"message":"count (9) exceeds the maximum number of tokens allowed (8)."}}])"},
       Finish::overflow},
      {{400, R"({"error":"the input length exceeds the context length"})"}, Finish::overflow},
      {{400, R"({"message":"At most 1 image(s) may be provided in one prompt."})"}, Finish::overflow},
      {{413, "too large"}, Finish::overflow},
      {{429, R"({"error":{"code":"rate_limit_exceeded","message":"(TPM): Limit 300, Requested 450."}})"},
       Finish::overflow},
      {{400, R"({"error":{"code":"content_filter","message":"filtered"}})"}, Finish::refused},
      {{200, R"({"choices":[{"message":{"content":"Half"},"finish_reason":"content_filter"}]})"}, Finish::refused},
      {{200, R"({"choices":[{"message":{"content":null,"refusal":"No."},"finish_reason":"stop"}]})"}, Finish::refused},
      {{400, R"({"error":{"message":"max_tokens is too large"}})"}, Finish::failed},
      {{400, "\x1b[2J\xff"}, Finish::failed}};
  for (const auto& [fault, finish] : cases) {
    script({error(fault.status, fault.body), completion("Yes")});
    const models::Reply reply = open().reply_to(saying("Hi"));
    EXPECT_EQ(reply.finish, finish) << fault.body;
    EXPECT_EQ(reply.text, "");
    EXPECT_THAT(reply.problem, AllOf(StartsWith("openai:m at " + server.url()), Not(HasSubstr("\x1b"))));
    EXPECT_EQ(model->reply_to(saying("Hi")).text, "Yes");
  }
}

TEST_F(Faults, ThoseOfEveryRequestEndTheRunAndKeepFinishedReplies) {
  settings.concurrency = 1;
  const std::vector<std::pair<Case, std::string>> cases = {
      {{429, R"({"error":{"type":"insufficient_quota"}})"}, "no quota"},
      {{402, ""}, "no quota"},
      {{400, R"({"error":{"message":"Your credit balance is too low"}})"}, "no quota"},
      {{429, google_limit(R"({"quotaId":"RequestsPerDayPerProject"})")}, "no quota"},
      {{429, google_limit(R"({"quotaId":"RequestsPerMinute","quotaValue":"0"})")}, "no quota"},
      {{401, ""}, "wants a key"},
      {{400, R"({"error":{"details":[{"reason":"API_KEY_INVALID"}]}})"}, "wants a key"},
      {{404, R"({"error":"model 'm' not found"})"}, "was not found"}};
  for (const auto& [fault, words] : cases) {
    script({completion("1"), completion("2"), error(fault.status, fault.body)});
    const std::size_t before = chats().size();
    int finished = 0;
    const auto endless = [&] { return models::ChatJob{saying("Hi"), [&](const models::Reply&) { ++finished; }}; };
    EXPECT_THAT([&] { open().run(endless); }, ThrowsMessage<models::ModelUnavailable>(HasSubstr(words)));
    EXPECT_EQ(finished, 2);
    EXPECT_EQ(chats().size() - before, 3) << fault.body;
  }
}

TEST_F(Faults, RetriesAreBounded) {
  script({error(500, "broken")});
  EXPECT_EQ(open().reply_to(saying("Hi")).finish, Finish::failed);
  EXPECT_EQ(chats().size(), 1 + settings.retries);
  script({{500, {{"x-should-retry", "false"}}}});
  model->reply_to(saying("Hi"));
  EXPECT_EQ(chats().size(), 2 + settings.retries);
  EXPECT_THAT([&] { model->reply_to_all(std::vector(100, saying("Hi"))); },
              fails_with(ErrorCode::network, "19 requests"));

  script({error(429, "slow down")});
  EXPECT_THAT([&] { model->reply_to(saying("Hi")); }, fails_with(ErrorCode::network, "slow down"));
  for (const char* wait : {"3600", "Fri, 01 Jan 2100 00:00:00 GMT"}) {
    script({{429, {{"Retry-After", wait}}}});
    EXPECT_THAT([&] { model->reply_to(saying("Hi")); }, fails_with(ErrorCode::network, "asks for a wait"));
  }
}

TEST_F(Faults, ABrokenOrSlowOrStrangeReplyIsNeverTakenAsWhole) {
  settings.retries = 0;
  settings.timeout = 0.5;
  Served cut = completion("Whole");
  cut.hang_up_after = 30;
  Served slow = completion("Late");
  slow.delay = 60s;
  for (const Served& served : {cut, slow, Served{.body = "<html>"}, Served{.body = R"({"choices":7})"}, Served{},
                               Served{.body = repeated("[", 100'000)}, events({delta("Half")}),
                               events({delta("Half"), R"({"error":{"message":"out of memory"}})", "[DONE]"})}) {
    script({served});
    EXPECT_EQ(open().reply_to(saying("Hi")).finish, Finish::failed) << served.body.substr(0, 80);
  }
}

TEST_F(Faults, AServerThatIsDownIsNamedAndItsStoredWorkCanStillBeFound) {
  std::string identity;
  {
    const LoopbackServer gone([](const Received&) { return Served{404}; });
    settings.base_url = gone.url();
    identity = open().identity();
  }
  EXPECT_THAT([&] { open("openai:other"); }, fails_with(ErrorCode::network, settings.base_url + " cannot be reached"));
  EXPECT_EQ(open().identity(), identity);
  EXPECT_THAT([&] { model->reply_to(saying("Hi")); }, fails_with(ErrorCode::network, "cannot be reached"));
}

TEST_F(Faults, RequestsRunTogetherUpToTheLimitAndKeepTheirOwnReplies) {
  settings.concurrency = 4;
  respond = [](const Received& request) {
    Served served = completion(Json::parse(request.body)["messages"][0]["content"]);
    served.delay = 150ms;
    return served;
  };
  std::vector<models::ChatRequest> requests(12);
  for (int i = 0; i < 12; ++i) requests[i] = saying(std::to_string(i));
  const std::vector<models::Reply> replies = open().reply_to_all(requests);
  for (int i = 0; i < 12; ++i) EXPECT_EQ(replies[i].text, std::to_string(i));
  EXPECT_THAT(server.peak(), AllOf(Gt(1), Le(4)));
}

TEST_F(Faults, OneRateLimitHoldsBackEveryRequest) {
  settings.concurrency = 2;
  std::vector<std::chrono::steady_clock::time_point> arrivals;
  respond = [&](const Received&) {
    arrivals.push_back(std::chrono::steady_clock::now());
    if (arrivals.size() == 1) return Served{429, {{"Retry-After", "1"}}};
    Served served = completion("Yes");
    served.delay = arrivals.size() == 2 ? 700ms : 0ms;
    return served;
  };
  EXPECT_THAT(open().reply_to_all(std::vector(5, saying("Hi"))), Each(Field(&models::Reply::text, "Yes")));
  EXPECT_GE(arrivals.at(2) - arrivals.at(0), 1s);
}

TEST_F(Faults, CancellingEndsAWaitAndARequestInFlight) {
  for (const Served& served : {Served{429, {{"Retry-After", "290"}}}, Served{.delay = 290s}}) {
    cancelled = false;
    respond = [&](const Received&) {
      cancelled = true;
      return served;
    };
    EXPECT_THAT([&] { open().reply_to(saying("Hi")); }, fails_with(ErrorCode::cancelled));
  }
}

TEST_F(Faults, RefusedParametersAreChangedOnceAndReported) {
  respond = [](const Received& request) {
    const Json body = Json::parse(request.body);
    if (body.contains("max_tokens")) {
      return error(400, R"({"error":{"param":"max_tokens","message":"Unsupported parameter: use another"}})");
    }
    if (body.contains("seed")) return error(400, R"([{"error":{"message":"Unknown name \"seed\""}}])");
    return body.contains("temperature") ? error(400, R"({"error":{"message":"`temperature` is deprecated"}})")
                                        : completion("Yes");
  };
  models::ChatRequest request = saying("Hi");
  request.sampling = {0.7F, 0.9F, 3};
  EXPECT_EQ(open().reply_to(request).text, "Yes");
  EXPECT_EQ(model->reply_to(request).text, "Yes");
  EXPECT_EQ(chats().size(), 5);
  EXPECT_EQ(sent(4), Json::parse(R"({"model":"m","messages":[{"role":"user","content":"Hi"}],
                                     "max_completion_tokens":50,"top_p":0.9})"));
  EXPECT_THAT(model->adjustments(),
              ElementsAre("renamed max_tokens to max_completion_tokens", "dropped seed", "dropped temperature"));
  EXPECT_THAT(warnings, SizeIs(3));
}

TEST_F(Faults, AParameterThatAnErrorOnlyRepeatsIsNotDroppedForGood) {
  script(
      {error(400, R"({"detail":"bad picture in {'temperature': 0}"})"), error(400, "bad picture"), completion("Yes")});
  EXPECT_EQ(open().reply_to(saying("Hi")).finish, Finish::failed);
  model->reply_to(saying("Hi"));
  EXPECT_EQ(sent(2)["temperature"], 0);
  EXPECT_THAT(model->adjustments(), IsEmpty());
}

TEST_F(Faults, AReplyThatReasoningLeftNoRoomForGetsMore) {
  script(
      {completion("<think>Let me see", "length"), completion("<think>So</think>\n\nB"), completion("Hm.</think> C")});
  const models::Reply reply = open().reply_to(saying("Hi"));
  EXPECT_EQ(reply.text, "B");
  EXPECT_EQ(reply.reply_tokens, 10);
  EXPECT_EQ(model->reply_to(saying("Hi")).text, "C");
  EXPECT_EQ(sent(2)["max_tokens"], 50 + 2048);

  for (const char* field : {"reasoning", "reasoning_content"}) {
    script({{.body = R"({"choices":[{"finish_reason":"length","message":{"content":"A m",")" + std::string(field) +
                     R"(":"Hm"}}]})"},
            completion("A man.")});
    EXPECT_EQ(open().reply_to(saying("Hi")).text, "A man.");
  }
  for (const char* finish : {"stop", "length"}) {
    script({completion("", finish)});
    EXPECT_THAT(open().reply_to(saying("Hi")).problem, HasSubstr("empty"));
    EXPECT_THAT(model->adjustments(), IsEmpty());
  }
}

TEST_F(Faults, APromptThatWasCutInSilenceIsAnOverflow) {
  const models::ChatRequest request = saying(repeated("[12 s] A man opens the door of a red car.\n", 560));
  script({completion("B", "stop", 2050), completion("B", "stop", 3950), completion("B", "stop", 7000),
          completion("B", "stop", 0)});
  EXPECT_THAT(open().reply_to(request).problem, HasSubstr("read only 2050 of about"));
  EXPECT_EQ(model->reply_to(request).finish, Finish::overflow);
  EXPECT_EQ(model->reply_to(request).text, "B");
  const models::Reply uncounted = model->reply_to(request);
  EXPECT_EQ(uncounted.text, "B");
  EXPECT_FALSE(uncounted.has_usage);
}

TEST_F(Faults, WhatIsKnownNotToFitIsNotSentSplitOrThinned) {
  settings.context = 2000;
  settings.max_images = 2;
  models::ChatRequest request = saying("Hi");
  request.messages[0].parts.resize(4, std::make_shared<const std::string>("jpeg"));
  EXPECT_THAT(open().reply_to(request).problem, HasSubstr("3 pictures, where it takes 2"));
  EXPECT_EQ(model->reply_to(saying(repeated("word ", 2000))).finish, Finish::overflow);
  EXPECT_THAT(chats(), IsEmpty());
}

TEST_F(Faults, ALoopIsKnownAndItsStreamBrokenOff) {
  script({completion(repeated("The man walks. ", 12) + "The m", "length")});
  EXPECT_EQ(open().reply_to(saying("Hi")).finish, Finish::loop);
  std::vector<std::string> data(5000, delta("The man walks. "));
  data.emplace_back(R"({"error":"never read"})");
  script({events(data)});
  EXPECT_EQ(stream(*model).second.finish, Finish::loop);
}

TEST(ReplyText, AnyCycleIsALoopAndVariedTextIsNot) {
  const std::vector<std::string> words = {"a ", "wheelbarrow ", "7 ",   "犬", "été ",
                                          ". ", "runs\n",       "the ", "!",  "Zoe "};
  std::mt19937 random(1);
  const auto text_of = [&](std::size_t count) {
    std::string text;
    while (count-- > 0) text += words[random() % words.size()];
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    const std::string varied = text_of(random() % 300);
    EXPECT_FALSE(models::remote::ends_in_loop(varied)) << varied;
    EXPECT_LE(models::remote::fewest_tokens(varied), models::remote::likely_tokens(varied));
    const std::string cycle = text_of(1 + random() % 20);
    EXPECT_TRUE(models::remote::ends_in_loop(varied + repeated(cycle, 200))) << cycle;
  }
}

}  // namespace
}  // namespace vidask::test
