#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ranges>
#include <thread>

#include "cli/commands_fixture.h"
#include "setup/loopback_server.h"

namespace vidask::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

class Library : public Commands {
 protected:
  // Sound with subtitles, which needs no captioner.
  fs::path talk(const std::string& name, const std::string& line, const char* fixture = "silence.flac") const {
    const fs::path file = copy(fixture, "talks/" + name + fs::path(fixture).extension().string());
    replace_file(folder / ("talks/" + name + ".srt"), "1\n00:00:03,100 --> 00:00:05,000\n" + line + '\n');
    return file;
  }

  Ending run_with_input(const std::vector<std::string>& arguments, const std::string& input) const {
    replace_file(folder / "input", input);
    const int descriptor = ::open((folder / "input").c_str(), O_RDONLY | O_CLOEXEC);
    Ending ending = run(arguments, {.in = descriptor});
    ::close(descriptor);
    return ending;
  }

  Json results(const char* query) const { return json_of({"search", query})["results"]; }
};

TEST_F(Library, SearchIndexesFindsAndForgets) {
  EXPECT_THAT(run({"search", "dog"}).err, HasSubstr("nothing is indexed"));
  const fs::path pets = talk("pets", "My puppy loves the beach.");
  const fs::path tax = talk("tax", "The tax return is due in April.", "antiphase.wav");
  const Json found = json_of({"search", "a dog by the sea", folder / "talks", "--clips", folder / "clips"})["results"];
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0]["path"], pets.string());
  EXPECT_EQ(found[0]["start"], 3.1);
  EXPECT_EQ(found[0]["source"], "speech");
  EXPECT_THAT(files_under(folder / "clips"), ElementsAre(found[0]["clip"].get<std::string>()));
  EXPECT_THAT(json_of({"search", "puppy", tax})["results"], IsEmpty());

  talk("pets", "My kitten loves the sofa.");
  EXPECT_THAT(run({"search", "loves", folder / "talks"}).out, ContainsRegex("^[^\n]*kitten[^\n]*\n$"));
  replace_file(folder / "talks/bad.mp4", "not a video");
  EXPECT_EQ(json_of({"search", "kitten", folder / "talks"}, 3)["problems"].size(), 1);
  EXPECT_EQ(run({"search", "kitten", folder / "absent"}).status, 1);
  EXPECT_EQ(run({"search", "\"\""}).status, 2);

  fs::remove(tax);
  EXPECT_EQ(json_of({"search", "April", "--clips", folder / "clips"}, 3)["results"][0]["clip"], nullptr);
  json_of({"remove", tax});
  EXPECT_THAT(results("April"), IsEmpty());
  // A file that holds something else now is not cited for what it held.
  fs::copy_file(media_fixture("audiogap.mkv"), pets, fs::copy_options::overwrite_existing);
  EXPECT_THAT(results("kitten"), IsEmpty());
}

TEST_F(Library, AskCitesTheFileAndItsOwnTime) {
  talk("first", "The password for the garage is walrus.", "still.mp4");
  const fs::path second = talk("second", "The password for the cellar is marzipan.", "flash.mp4");
  talk("third", "It will rain tomorrow.");
  const Json result = json_of({"ask", folder / "talks", "Which place has marzipan or walrus as its password?",
                               "--evidence", "9", "--clips", folder / "clips"});
  EXPECT_EQ(result["videos"].size(), 2);
  const Json& evidence = result["evidence"];
  const auto cited = std::find_if(evidence.begin(), evidence.end(), [&](const Json& moment) {
    return moment["path"] == second.string() && moment["source"] == "speech";
  });
  ASSERT_NE(cited, evidence.end()) << result;
  EXPECT_EQ((*cited)["start"], 3.1);
  EXPECT_THAT((*cited)["clip"].get<std::string>(), EndsWith("second_00003.10-00005.00.mp4"));
  for (const Json& moment : evidence) EXPECT_LE(moment["end"], 10) << moment;

  const Json one = json_of(
      {"ask", folder / "talks", "What is the password for the cellar?", "--option=marzipan", "--option=walrus"});
  EXPECT_EQ(one["answer"], "marzipan");
  EXPECT_EQ(one["evidence"][0]["path"], second.string());
}

TEST_F(Library, PipedQuestionsGetALineEach) {
  const fs::path file = talk("a", "The password is swordfish.");
  const Ending ending =
      run_with_input({"ask", file, "--json"}, "\xEF\xBB\xBFWhat is the password?\r\n\r\nWhat is the password?");
  EXPECT_EQ(ending.status, 0) << ending.err;
  const std::size_t first_end = ending.out.find('\n');
  const Json first = parse_json(ending.out.substr(0, first_end), "the first line");
  const Json second = parse_json(ending.out.substr(first_end), "the second line");
  EXPECT_THAT(first["answer"].get<std::string>(), ContainsRegex("[Ss]wordfish"));
  EXPECT_GT(second["prompt_tokens"], first["prompt_tokens"]) << "It holds the first turn.";

  EXPECT_EQ(run_with_input({"ask", file}, "What is the password?\n").out,
            run({"ask", file, "What is the password?"}).out + '\n');
  EXPECT_EQ(run_with_input({"ask", file}, "\n").status, 2);
  EXPECT_EQ(run_with_input({"ask", file}, std::string("W\0h\0y\0", 6)).status, 2);
  EXPECT_EQ(run_with_input({"ask", folder / "absent.mp4"}, "Why?\n").status, 1);
}

TEST_F(Library, CtrlCLeavesAConversationOpenAndCtrlDEndsIt) {
  int keyboard = -1;
  int terminal = -1;
  ASSERT_EQ(::openpty(&keyboard, &terminal, nullptr, nullptr, nullptr), 0);
  Program program(with_store({"ask", talk("a", "The password is swordfish.")}), {.err = terminal, .in = terminal});
  ::close(terminal);
  const auto await_prompt = [&] {
    std::string seen;
    for (char c = 0; !seen.ends_with("\n> ") && ::read(keyboard, &c, 1) == 1;) seen += c;
  };
  for (int i = 0; i < 2; ++i) {
    await_prompt();
    program.signal(SIGINT);
  }
  await_prompt();
  const std::string typed = "What is the password?\n\x04";
  ASSERT_EQ(::write(keyboard, typed.data(), typed.size()), typed.size());
  const Ending ending = program.wait();
  ::close(keyboard);
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.out, ContainsRegex("[Ss]wordfish.*Evidence:"));
}

TEST_F(Library, AUrlNeedsYtDlp) {
  const LoopbackServer server([](const auto&) { return LoopbackServer::Reply{}; });
  const ScopedEnvironment path("PATH", folder.path());
  EXPECT_THAT(json_of({"ask", server.url(), "Why?"}, 1)["error"]["message"].get<std::string>(),
              HasSubstr("needs yt-dlp"));
}

// With the real yt-dlp.
class Urls : public Library {
 protected:
  void SetUp() override {
    const std::string path = environment_variable("PATH");
    const auto holds_it = [](auto place) { return fs::exists(fs::path(place.begin(), place.end()) / "yt-dlp"); };
    if (std::ranges::none_of(std::views::split(path, ':'), holds_it)) GTEST_SKIP() << "yt-dlp is not installed";
  }

  const ScopedEnvironment no_proxy{"no_proxy", "127.0.0.1"};
};

TEST_F(Urls, AVideoIsFetchedOnceAndRemovedWithItsTimeline) {
  const std::string video = read_file(media_fixture("still.mp4"));
  const LoopbackServer server([&](const LoopbackServer::Request& request) {
    return request.path.ends_with(".mp4") ? LoopbackServer::Reply{.body = video} : LoopbackServer::Reply{404};
  });
  const std::string url = server.url() + "/$(a);b%20c.mp4?d=%(title)s&--exec=e";
  const Json videos = json_of({"index", url, server.url() + "/absent"}, 3)["videos"];
  const std::string file = videos[0]["path"];
  EXPECT_EQ(read_file(file), video);
  EXPECT_THAT(videos[1]["problem"].get<std::string>(), HasSubstr("404"));

  const std::size_t requests = server.requests().size();
  EXPECT_EQ(json_of({"ask", url, "What colour is the screen?"})["evidence"][0]["path"], file);
  EXPECT_EQ(server.requests().size(), requests);
  json_of({"remove", url});
  EXPECT_FALSE(fs::exists(file));
  EXPECT_THAT(json_of({"list"})["videos"], IsEmpty());
}

TEST_F(Urls, ADownloadCanBeCancelled) {
  std::atomic<bool> asked = false;
  std::atomic<bool> ended = false;
  const LoopbackServer server([&](const auto&) {
    asked = true;
    ended.wait(false);
    return LoopbackServer::Reply{404};
  });
  Program program(with_store({"index", server.url() + "/a.mp4"}), {});
  for (int i = 0; i < 3000 && !asked; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  program.signal(SIGINT);
  EXPECT_EQ(program.wait().status, 128 + SIGINT);
  EXPECT_TRUE(asked);
  ended = true;
  ended.notify_all();
}

}  // namespace
}  // namespace vidask::test
