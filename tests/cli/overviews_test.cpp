#include "cli/commands_fixture.h"

namespace vidask::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(Commands, ExportedCaptionsAnswerWithNoVideo) {
  const fs::path video = copy("scenes.mp4", "videos/colours.mp4");
  copy("nomoov.mp4", "videos/bad.mp4");
  const Ending exported = run({"captions", folder / "videos", "--format", "llovi", "--caption-fps", "2"});
  EXPECT_EQ(exported.status, 3);
  const Json lists = exported.json();
  ASSERT_EQ(lists.size(), 1);
  ASSERT_EQ(lists["colours"].size(), 20);
  const Json blue = json_of({"captions", video, "--from", "0:06", "--to", "7"})["segments"];
  EXPECT_EQ(blue, Json::array({{{"start", 6}, {"end", 7}, {"text", lists["colours"][12]}}}));
  EXPECT_EQ(run({"captions", folder / "videos", "--format", "srt"}).status, 2);

  replace_file(folder / "captions.json", exported.out);
  fs::remove(video);
  const Json answer = json_of({"ask", video, "What colour is the screen?", "--captions", folder / "captions.json",
                               "--caption-fps", "2", "--from", "6", "--to", "7"});
  EXPECT_EQ(answer["evidence"][0]["text"], blue[0]["text"]);
  EXPECT_EQ(answer["covered"], Json({{"start", 6}, {"end", 7}, {"coarse", false}}));
  EXPECT_THAT(run({"ask", video, "What?", "--captions", folder / "captions.json", "--video-id", "other"}).err,
              HasSubstr("no captions of other"));
}

TEST_F(Commands, SummarizeAndTableDescribeAVideo) {
  const fs::path video = copy("scenes.mp4", "videos/<i>colours.mp4");
  const Json summary = json_of({"summarize", video, "--chapters", "4", "--words", "15"});
  ASSERT_EQ(summary["chapters"].size(), 4);
  EXPECT_EQ(summary["chapters"][2]["start"], 5);
  EXPECT_THAT(summary["chapters"][2]["text"].get<std::string>(), ContainsRegex("[Bb]lue"));
  EXPECT_THAT(run({"summarize", video, "--chapters", "4", "--words", "15", "--format", "youtube"}).out,
              ContainsRegex("^0:00 [^\n]+\n0:02 [^\n]+\n0:05 [^\n]+\n0:07 [^\n]+\n$"));

  copy("nomoov.mp4", "videos/bad.mp4");
  replace_file(folder / "q.csv",
               "name,question,type,options\n"
               "=hue,What colour is the screen at 0:06?,choice,Red|Blue\n"
               "first,When is {=hue} first shown?,time,\n");
  std::vector<std::string> table = {"table", folder / "videos", "--questions", folder / "q.csv"};
  const Ending csv = run(table);
  EXPECT_EQ(csv.status, 3);
  EXPECT_THAT(csv.out, StartsWith(R"("path","status","duration","complexity","shots","mean_shot_length","first_cut",)"
                                  R"("'=hue","'=hue_time","first","problem")"));
  EXPECT_THAT(csv.out, ContainsRegex(R"(colours.mp4","ok",10,[0-9.]+,4,2.5,2.52,"Blue",5,5,"")"));
  EXPECT_THAT(csv.out, HasSubstr(R"(bad.mp4","failed","")"));

  table.emplace_back("--format=html");
  const std::string page = run(table).out;
  EXPECT_THAT(page, HasSubstr("<img src=\"data:image/jpeg;base64,/9j/"));
  EXPECT_THAT(page, Not(HasSubstr("<i>")));
}

}  // namespace
}  // namespace vidask::test
