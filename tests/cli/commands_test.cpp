#include <fcntl.h>
#include <pty.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "cli/commands_fixture.h"

namespace vidask::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

TEST_F(Commands, AskAnswersFromTheRightMoment) {
  const fs::path video = copy("scenes.mp4", "colours.mp4");
  const Json timed = json_of({"ask", video, "What colour is the screen at 0:01?"});
  EXPECT_THAT(timed["answer"].get<std::string>(), ContainsRegex("[Rr]ed"));
  EXPECT_TRUE(timed["choice"].is_null());
  EXPECT_EQ(timed["evidence"][0]["source"], "frame");
  EXPECT_LT(timed["evidence"][0]["start"], 2.5);

  const std::vector<std::string> choose = {
      "ask", video, "What colour is the screen at the end?", "--option=Red", "--option=White", "--option=Green"};
  const Json chosen = json_of(choose);
  EXPECT_EQ(chosen["choice"], 1);
  EXPECT_EQ(chosen["answer"], "White");
  EXPECT_GT(chosen["evidence"][0]["end"], 7.6);
  EXPECT_THAT(run(choose).out, ContainsRegex("^B\\. White \\([0-9]+%\\)\n\nEvidence:\n  0:07\\.5-0:10\\.0  frame  "));

  // Its four moments are halved.
  EXPECT_EQ(json_of({"ask", video, "Which colours are seen?"})["shown"]["frames"].size(), 8);

  const Json standard = json_of({"ask", video, "Which colours are seen?", "--strategy", "standard"});
  EXPECT_EQ(standard["shown"]["captions"], 4);
  EXPECT_THAT(standard["shown"]["frames"], IsEmpty());
  EXPECT_EQ(standard["evidence"][0]["source"], "caption");

  replace_file(folder / "colours.srt", "1\n00:00:03,000 --> 00:00:04,000\nThe password is pineapple.\n");
  const Json spoken = json_of({"ask", video, "What is the password?"});
  EXPECT_THAT(spoken["answer"].get<std::string>(), ContainsRegex("[Pp]ineapple"));
  EXPECT_EQ(spoken["evidence"][0]["source"], "speech");
  EXPECT_EQ(spoken["evidence"][0]["start"], 3);

  const Json too_long = json_of({"ask", video, std::string(20'000, '7')}, 1);
  EXPECT_EQ(too_long["error"]["code"], "limit");
}

TEST_F(Commands, ScorePrintsATableAndListsBadRows) {
  replace_file(folder / "q.csv", "id,video,question,options,answer\na,v,q,x|y,0\nb,w,q,x|y,1\nc,w,q,x|y,z\n");
  replace_file(folder / "p.json", R"({"a": "A"})");
  const Ending ending = run({"score", folder / "q.csv", "--predictions", folder / "p.json"});
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(ending.out, ContainsRegex("All +50.00 .* 1/2\n\nCounted as wrong: 1 missing"));
  EXPECT_THAT(ending.err, HasSubstr("left out row 4"));
  EXPECT_EQ(run({"score", folder / "q.csv"}).status, 2);
}

TEST_F(Commands, AskFindsTheDesertInTheSampleTrailer) {
  const std::optional<fs::path> trailer = shared_file("videos/sintel_trailer.mp4");
  if (!trailer) GTEST_SKIP() << "the sample videos are absent";
  const Json result = json_of({"ask", *trailer, "What kind of landscape is shown just before the title?"});
  EXPECT_THAT(result["answer"].get<std::string>(), ContainsRegex("[Dd]esert"));
  EXPECT_GE(result["evidence"][0]["start"], 35);
  EXPECT_LE(result["evidence"][0]["end"], 43.5);
}

TEST_F(Commands, IndexGoesPastBadFilesAndRemoveKeepsTheVideo) {
  const fs::path good = copy("still.mp4", "in/b/good.MP4");
  const fs::path bad = copy("nomoov.mp4", "in/a.mp4");
  const Json videos = json_of({"index", folder / "in", folder / "absent.mp4"}, 3)["videos"];
  EXPECT_THAT(column<std::string>(videos, "path"), ElementsAre(bad, good, folder / "absent.mp4"));
  EXPECT_THAT(column<std::string>(videos, "status"), ElementsAre("failed", "ok", "failed"));
  EXPECT_EQ(videos[1]["duration"], 10);
  EXPECT_EQ(videos[1]["captions"], 1);
  EXPECT_GT(videos[1]["timings"]["encode_images"], 0);
  EXPECT_EQ(json_of({"index", good})["videos"][0]["timings"]["encode_images"], 0);
  EXPECT_EQ(run({"index", bad}).status, 1);
  EXPECT_THAT(json_of({"captions", good})["segments"][0]["text"].get<std::string>(), ContainsRegex("[Bb]lue"));

  EXPECT_THAT(column<int>(json_of({"list"})["videos"], "captions"), ElementsAre(1));
  EXPECT_EQ(run({"remove", folder / "i"}).status, 1);
  EXPECT_EQ(run({"remove", folder / "in"}).status, 0);
  EXPECT_THAT(json_of({"list"})["videos"], IsEmpty());
  EXPECT_TRUE(fs::exists(good));
}

TEST_F(Commands, RemoveForgetsAFileThatIsGone) {
  const fs::path video = copy("still.mp4", "gone.mp4");
  run({"shots", video});
  fs::remove(video);
  EXPECT_THAT(run({"list"}).out, HasSubstr("gone.mp4 (gone)"));
  EXPECT_EQ(run({"remove", ""}).status, 2);
  EXPECT_EQ(run({"remove", video}).status, 0);
  EXPECT_EQ(run({"remove", video}).status, 1);
}

TEST_F(Commands, ListNamesACopyThatIsStillThere) {
  const fs::path latest = copy("still.mp4", "latest.mp4");
  run({"shots", copy("still.mp4", "first.mp4")});
  run({"shots", latest});
  fs::remove(latest);
  EXPECT_THAT(run({"list"}).out, HasSubstr("first.mp4\n"));
}

TEST_F(Commands, RemoveForgetsWhatAFoldersLinksLeadTo) {
  for (const char* name : {"in", "out"}) fs::create_directory(folder / name);
  const fs::path linked = copy("still.mp4", "linked.mp4");
  fs::create_symlink(linked, folder / "in/file.mp4");
  fs::create_directory_symlink(folder / "out", folder / "in/folder");
  for (const fs::path& video : {linked, copy("base.mp4", "out/deep.mp4"), fs::path(scenes)}) run({"shots", video});
  EXPECT_EQ(json_of({"remove", folder / "in"})["videos"].size(), 2);
  EXPECT_THAT(column<std::string>(json_of({"list"})["videos"], "path"), ElementsAre(fs::canonical(scenes)));
}

TEST_F(Commands, ABudgetSaysWhatWentUnseen) {
  const Ending ending = run({"captions", scenes, "--budget", "1", "--json"});
  EXPECT_EQ(ending.json()["segments"].size(), 1);
  EXPECT_EQ(ending.json()["unseen"]["shots"], 3);
  EXPECT_THAT(ending.err, HasSubstr("unseen"));
}

TEST_F(Commands, TracksComeInEveryFormatWithoutAModel) {
  const ScopedEnvironment no_models("HF_HUB_CACHE", folder / "none");
  const ScopedEnvironment no_packed_models("VIDASK_CACHE", folder / "none");
  const ScopedEnvironment offline("HF_HUB_OFFLINE", "1");
  EXPECT_THAT(column<double>(json_of({"shots", scenes})["segments"], "start"), ElementsAre(0, 2.52, 5, 7.52));
  EXPECT_THAT(run({"shots", scenes}).out, StartsWith("0:00.0-0:02.5  Shot 1\n"));
  EXPECT_THAT(run({"shots", scenes, "--format=srt"}).out, StartsWith("1\n00:00:00,000 --> 00:00:02,520\nShot 1\n"));
  EXPECT_THAT(run({"shots", scenes, "--format=vtt"}).out, StartsWith("WEBVTT"));

  const fs::path video = copy("base.mp4", "talk.mp4");
  replace_file(folder / "talk.srt", "1\n00:00:01,000 --> 00:00:02,000\n=SUM(A1)\n");
  EXPECT_EQ(json_of({"transcribe", video})["source"], "subtitles");
  EXPECT_THAT(run({"transcribe", video, "--format=csv"}).out, HasSubstr("\n1,2,\"'=SUM(A1)\"\n"));

  EXPECT_THAT(column<bool>(json_of({"doctor"})["models"], "present"), ElementsAre(false, false, false, false));
  EXPECT_THAT(json_of({"captions", scenes}, 1)["error"]["message"].get<std::string>(), HasSubstr("OFFLINE"));
}

TEST_F(Commands, ADamagedFileGivesWhatCanBeReadAndStatusThree) {
  const Json shots = json_of({"shots", media_fixture("truncated.mp4")}, 3);
  EXPECT_EQ(shots["status"], "partial");
  EXPECT_THAT(shots["segments"], Not(IsEmpty()));
  EXPECT_EQ(
      json_of({"frames", media_fixture("truncated.mp4"), "--count=4", "--out", folder / "out"}, 3)["frames"].size(), 2);
}

TEST_F(Commands, FramesAreSavedWithTheirOwnTimes) {
  const std::string out = folder / "new/out";
  const Json frames = json_of({"frames", scenes, "--at", "5.01,0:01,5.02,60", "--out", out}, 3)["frames"];
  EXPECT_THAT(column<double>(frames, "time"), ElementsAre(5, 1, 5));
  EXPECT_EQ(frames[1]["path"], out + "/scenes_000001.000.jpg");
  EXPECT_THAT(read_file(frames[1]["path"]), StartsWith("\xff\xd8"));
  EXPECT_EQ(json_of({"frames", scenes, "--fps", "0.5", "--out", out})["frames"].size(), 5);
  EXPECT_THAT(read_file(json_of({"frames", scenes, "--count=1", "--format=png", "--out", out})["frames"][0]["path"]),
              StartsWith("\x89PNG"));
  EXPECT_EQ(run({"frames", scenes, "--at", "60", "--out", out}).status, 1);
  EXPECT_EQ(run({"frames", scenes, "--at", "1", "--count", "2", "--out", out}).status, 2);
  EXPECT_EQ(run({"frames", scenes, "--at", "1"}).status, 2);
  EXPECT_FALSE(fs::exists(folder / "store"));
}

TEST_F(Commands, FramesReplaceOtherFilesOnlyWhenToldTo) {
  std::vector<std::string> command = {"frames", scenes, "--at", "1", "--out", folder.path()};
  EXPECT_EQ(run(command).status, 0);
  EXPECT_EQ(run(command).status, 0);
  replace_file(folder / "scenes_000001.000.jpg", "edited");
  EXPECT_THAT(run(command).err, HasSubstr("--overwrite"));
  EXPECT_EQ(read_file(folder / "scenes_000001.000.jpg"), "edited");
  command.emplace_back("--overwrite");
  EXPECT_EQ(run(command).status, 0);
  EXPECT_NE(read_file(folder / "scenes_000001.000.jpg"), "edited");
}

TEST_F(Commands, ComplexityTakesEachFileOfAFolderOnce) {
  const fs::path still = copy("still.mp4", "in/a/still.mp4");
  const fs::path cuts = copy("scenes.mp4", "in/cuts\x1b[2J.mp4");
  copy("nomoov.mp4", "in/._hidden.mp4");
  replace_file(folder / "in/notes.txt", "no video");
  fs::create_directory_symlink(folder / "in", folder / "in/a/loop");
  fs::create_symlink(still, folder / "in/link.mp4");
  ASSERT_EQ(::mkfifo((folder / "in/pipe.mp4").c_str(), 0600), 0);

  const Json videos = json_of({"complexity", folder / "in", cuts, "--window", "3,10"})["videos"];
  EXPECT_THAT(column<std::string>(videos, "path"), ElementsAre(still, cuts));
  EXPECT_THAT(column<int>(videos, "frames"), ElementsAre(10, 10));
  EXPECT_THAT(column<int>(videos[1]["windows"], "window"), ElementsAre(3, 10));
  EXPECT_GT(videos[1]["complexity"].get<double>(), videos[0]["complexity"].get<double>());
  EXPECT_NEAR(videos[1]["complexity"], 10 * videos[1]["complexity_duration"].get<double>(), 1e-9);
  EXPECT_THAT(run({"complexity", cuts}).out, HasSubstr("cuts\\u001b[2J.mp4"));

  fs::create_directory(folder / "empty");
  EXPECT_THAT(run({"complexity", folder / "empty"}).err, HasSubstr("no videos"));
}

TEST_F(Commands, MistakesAreToldBeforeAnyWork) {
  EXPECT_EQ(json_of({"ask", scenes, " "}, 2)["error"]["message"], "the question is empty");
  EXPECT_EQ(json_of({"ask", scenes, "Why?", "--frames", "nan"}, 2)["error"]["code"], "usage");
  EXPECT_EQ(run({"transcribe", scenes, "--speech", "off"}).status, 2);
  EXPECT_EQ(json_of({"ask", scenes, "Why?", "--llm", "no-such-model"}, 1)["error"]["code"], "not_found");
  EXPECT_THAT(json_of({"list"})["videos"], IsEmpty());
  const Ending missing = run({"ask", folder / "absent\x1b.mp4", "Why?"});
  EXPECT_EQ(missing.status, 1);
  EXPECT_EQ(missing.out, "");
  EXPECT_THAT(missing.err, HasSubstr("absent\\u001b.mp4"));
}

TEST_F(Commands, UpkeepDescribesTheInstallation) {
  EXPECT_THAT(run({"--version"}).out, ContainsRegex("^vidask [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  EXPECT_THAT(column<std::string>(json_of({"models"})["models"], "name"), testing::Contains("smolvlm2-500m"));
  const Json doctor = json_of({"doctor", "--threads", "3"});
  EXPECT_EQ(doctor["threads"], 3);
  EXPECT_NE(doctor["kernels"]["integer_product"], "");
  replace_file(folder / "store", "a file in the way");
  EXPECT_EQ(json_of({"doctor"}, 1)["problems"].size(), 1);
}

TEST_F(Commands, AClosedPipeIsQuietAndAFullDiskIsAnError) {
  std::array<int, 2> pipe{};
  ASSERT_EQ(::pipe2(pipe.data(), O_CLOEXEC), 0);
  ::close(pipe[0]);
  const Ending unread = run({"models"}, {.out = pipe[1]});
  ::close(pipe[1]);
  EXPECT_EQ(unread.status, 0);
  EXPECT_EQ(unread.err, "");

  const int full = ::open("/dev/full", O_WRONLY | O_CLOEXEC);
  const Ending unwritten = run({"models", "--json"}, {.out = full});
  ::close(full);
  EXPECT_EQ(unwritten.status, 1);
  EXPECT_THAT(unwritten.err, HasSubstr("No space left"));
}

TEST_F(Commands, ATerminalShowsABarAndCtrlCCancels) {
  const ScopedEnvironment kind("TERM", "xterm");
  int screen = -1;
  int terminal = -1;
  ASSERT_EQ(::openpty(&screen, &terminal, nullptr, nullptr, nullptr), 0);
  Program program(
      with_store({"captions", media_fixture("base.mp4"), "--sampling=dense", "--clip-length=0.04", "--json"}),
      {.err = terminal});
  ::close(terminal);
  std::string shown;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; !shown.contains(" left"); shown.append(buffer.data(), count)) {
    count = ::read(screen, buffer.data(), buffer.size());
    ASSERT_GT(count, 0) << shown;
  }
  program.signal(SIGINT);
  const Ending ending = program.wait();
  ::close(screen);
  EXPECT_THAT(shown, ContainsRegex("\r.*\\[[# ]{20}\\] [0-9]+%"));
  EXPECT_EQ(ending.status, 128 + SIGINT);
  EXPECT_EQ(ending.json()["error"]["code"], "cancelled");
  EXPECT_EQ(run({"list"}).status, 0);
}

}  // namespace
}  // namespace vidask::test
