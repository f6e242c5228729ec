#include <csignal>
#include <thread>

#include "cli/program.h"
#include "eval/runs/run_log.h"
#include "media/fixtures/fixtures.h"

namespace vidask::test {
namespace {

// Runs the real program with the default model, on a blue video and a test pattern.
class EvalCommand : public testing::Test {
 protected:
  EvalCommand() {
    replace_file(folder / "videos/blue.mp4", read_file(media_fixture("still.mp4")));
    replace_file(folder / "videos/bars.mp4", read_file(media_fixture("base.mp4")));
    replace_file(folder / "questions.csv",
                 "id,video,question,options,answer\n"
                 "1,blue.mp4,What colour is the screen?,\"[\"\"red\"\",\"\"blue\"\"]\",B\n"
                 "2,bars.mp4,What is shown?,\"[\"\"coloured bars\"\",\"\"a horse\"\"]\",A\n"
                 "3,blue.mp4,Which colour fills the picture?,\"[\"\"blue\"\",\"\"yellow\"\"]\",A\n");
  }

  std::vector<std::string> command(std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"eval", folder / "questions.csv", "--videos", folder / "videos", "--strategy", "frames",
                               "--frames", "2", "--out", out, "--store", folder / "store", "--json"});
    return more;
  }

  TemporaryFolder folder;
  const fs::path out = folder / "run";
};

TEST_F(EvalCommand, ResumesAfterAKillAndScoresAsScoreDoes) {
  const Ending first = Program(command({"--limit", "1"}), {}).wait();
  ASSERT_EQ(first.status, 0) << first.err;
  Program killed(command(), {});
  for (int waits = 0; waits < 4000 && eval::read_run(out).records.size() < 3; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  killed.signal(SIGKILL);
  killed.wait();

  const Ending resumed = Program(command(), {}).wait();
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  const Json result = resumed.json();
  EXPECT_EQ(result["correct"], 3);
  EXPECT_GE(result["kept"], 1);
  fs::remove_all(folder / "videos");
  fs::remove(folder / "questions.csv");
  const Json scored = Program({"score", out, "--json"}, {}).wait().json();
  for (const char* name : {"count", "correct", "unparsed", "accuracy", "by_type"})
    EXPECT_EQ(result.at(name), scored.at(name));
}

TEST_F(EvalCommand, CountsADryRunAndWritesNothing) {
  fs::remove(folder / "videos/bars.mp4");
  const Ending ending = Program(command({"--dry-run", "--frames", "4"}), {}).wait();
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(ending.err, testing::HasSubstr("bars.mp4"));
  EXPECT_EQ(ending.json()["runs"].size(), 2);
  EXPECT_FALSE(fs::exists(out));
}

}  // namespace
}  // namespace vidask::test
