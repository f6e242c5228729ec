#include "cli/commands_fixture.h"

namespace vidask::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pointwise;

class Strategies : public Commands {
 protected:
  Json ask(std::vector<std::string> options) const {
    options.insert(options.begin(), {"ask", scenes, "Which of these colours fills the screen at some point?",
                                     "--option=Orange", "--option=Green", "--option=Purple"});
    return json_of(options);
  }
};

TEST_F(Strategies, EachOfLlovisRunsOnARealModel) {
  using Purposes = std::vector<std::string>;
  for (const auto& [strategy, purposes] : std::vector<std::pair<std::string, Purposes>>{
           {"standard", {}},
           {"summary", {"summary"}},
           {"cot", {"reasoning"}},
           {"plan-and-solve", {"reasoning"}},
           {"self-consistency", {"reasoning", "reasoning", "answer", "answer"}}}) {
    const Json result =
        ask({"--strategy", strategy, "--summary-words=20", "--reasoning-tokens=24", "--samples=2", "--ground"});
    EXPECT_EQ(result["reading"], "answered") << strategy;
    EXPECT_EQ(column<std::string>(result["replies"], "purpose"), purposes) << strategy;
    EXPECT_EQ(result["shown"]["captions"], 4) << strategy;
    if (strategy != "standard") continue;
    EXPECT_EQ(result["answer"], "Green");
    EXPECT_LE(result["span"]["start"], 2.6);
    EXPECT_GE(result["span"]["end"], 4.9);
  }
}

TEST_F(Strategies, EvenFramesNeedNoCaptions) {
  const auto frames = [&](std::vector<std::string> options) {
    options.insert(options.end(), {"--strategy", "frames"});
    return ask(options)["shown"]["frames"].get<std::vector<double>>();
  };
  EXPECT_THAT(frames({"--pick=linspace", "--frames=3"}), Pointwise(DoubleNear(1e-6), {0.0, 4.96, 9.96}));
  EXPECT_THAT(frames({"--pick=linspace", "--frames=2", "--to=5"}), Pointwise(DoubleNear(1e-6), {0.0, 4.96}));
  EXPECT_THAT(frames({"--fps=0.2"}), Pointwise(DoubleNear(1e-6), {0.0, 5.0}));
  const std::vector<double> adaptive = frames({"--pick=adaptive", "--frames=4"});
  ASSERT_EQ(adaptive.size(), 4);
  for (int scene = 0; scene < 4; ++scene) EXPECT_EQ(static_cast<int>(adaptive[scene] / 2.5), scene);
  EXPECT_THAT(column<int>(json_of({"list"})["videos"], "captions"), ElementsAre(0));

  EXPECT_EQ(json_of({"ask", scenes, "Why?", "--strategy=frames", "--fps=25"}, 1)["error"]["code"], "limit");
  EXPECT_THAT(ask({"--strategy=blind"})["evidence"], IsEmpty());
}

}  // namespace
}  // namespace vidask::test
