#include <random>

#include "eval/datasets/cells.h"
#include "eval/datasets/dataset.h"
#include "eval/datasets/video_finder.h"
#include "formats/csv.h"
#include "formats/json.h"
#include "setup/stand_in_hub.h"

namespace vidask::eval {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Base = DatasetOptions::Base;

const fs::path parquet_file = test::source_folder() / "tests/scoring/videomme.parquet";

// Its id, video, question, options, answer and types.
std::string line_of(const Item& item) {
  std::string line = item.id + "|" + item.video + "|" + item.question + "|";
  for (const std::string& option : item.options) line += option + ";";
  line += "|" + (item.answer ? std::to_string(*item.answer) : "-") + "|";
  for (const std::string& type : item.types) line += type + ";";
  return line;
}

std::vector<std::string> lines_of(const Dataset& dataset) {
  std::vector<std::string> lines;
  lines.reserve(dataset.items.size());
  for (const Item& item : dataset.items) lines.push_back(line_of(item));
  return lines;
}

class Datasets : public testing::Test {
 protected:
  fs::path write(const std::string& name, std::string_view content) const {
    replace_file(folder / name, content);
    return folder / name;
  }
  Dataset read(std::string_view content, const DatasetOptions& options = {}) const {
    return read_dataset(write("task.txt", content), options);
  }

  test::TemporaryFolder folder;
};

TEST_F(Datasets, EachFormatIsRecognised) {
  struct Case {
    const char *format, *content, *line;
  };
  const Case cases[] = {
      {"videoads",
       R"([{"question_id": 7, "video_name": "ad.mp4", "videoID": "ad", "question": "Hue?", "type": "Finding",
            "options": ["A. Blue.", "B. Red."], "answer": "B"}])",
       "7|ad.mp4|Hue?|Blue.;Red.;|1|Finding;"},
      {"videoads",
       R"({"question_id": "7", "video_name": "ad.mp4", "videoID": "ad", "question": "Hue?",
           "options": "A. Blue. B. Red.", "answer": "A"})",
       "7|ad.mp4|Hue?|Blue.;Red.;|0|"},
      {"egoschema", R"([{"q_uid": "u-1", "question": "Why?", "option 0": "C cooks.", "option 1": "C eats."}])",
       "u-1|u-1|Why?|C cooks.;C eats.;|-|"},
      {"egoschema", R"({"u-1": {"q_uid": "u-1", "question": "Why?", "option 0": "x", "option 1": "y", "truth": -1}})",
       "u-1|u-1|Why?|x;y;|-|"},
      {"egoschema", R"({"u-1": {"question": "Why?", "0": "x", "1": "y", "truth": 1}})", "u-1|u-1|Why?|x;y;|1|"},
      {"egoschema", R"([{"video_idx": "u-1", "question": "Why?", "option": ["A. x", "B. y"], "answer": "0"}])",
       "u-1|u-1|Why?|x;y;|0|"},
      {"nextqa", "video,question,answer,qid,type,a0,a1,a2\n14012319794,how many,2,6,DC,2,3,4\n",
       "14012319794_6|14012319794|how many|2;3;4;|2|DC;"},
      {"intentqa", "video_id,question,answer,qid,type,a0,a1,lemma\r\n61,why,0,2,CW,x,y,play\r\n",
       "61_2|61|why|x;y;|0|CW;"},
      {"nextgqa", "video_id,question,answer,qid,type,a0,a1\n25,what,lie down,8,TN,clap,lie down\n",
       "25_8|25|what|clap;lie down;|1|TN;"},
      {"videomme",
       R"([{"video_id": "001", "duration": "short", "sub_category": "Art", "questions": [{"question_id": "001-1",
            "task_type": "OCR", "question": "Word?", "options": ["A. x", "B. y"], "answer": "B"}]}])",
       "001-1|001|Word?|x;y;|1|OCR;duration: short;"},
      {"mvbench", R"([{"video": "v.mp4", "question": "How many?", "candidates": ["1", "0", "2"], "answer": "1"}])",
       "task_0|v.mp4|How many?|1;0;2;|0|task;"},
      {"tempcompass", R"({"10": {"speed": [{"question": "How?\nA. fast\nB.slow", "answer": "B. slow"}]}})",
       "10_speed_0|10|How?|fast;slow;|1|speed;"},
      {"tempcompass",
       R"([{"video_id": "10", "dim": "speed", "question": "How?\nA. fast\nB. slow", "answer": "A. fast"}])",
       "10_speed_0|10|How?|fast;slow;|0|speed;"},
      {"longvideobench",
       R"([{"id": "v_0", "video_path": "v.mp4", "question": "Who?", "option0": "x", "option1": "y", "option2": "N/A",
            "correct_choice": 1, "question_category": "S2E", "duration_group": 600}])",
       "v_0|v.mp4|Who?|x;y;|1|S2E;duration: 600;"},
      {"mlvu",
       R"([{"video": "m.mp4", "question": "Who?", "candidates": ["B", "A"], "answer": "A", "question_type": "ego"}])",
       "ego_0|m.mp4|Who?|B;A;|1|ego;"},
      {"mlvu", R"([{"video_name": "m.mp4", "question": "Who?\n(A) B\n(B) A\n", "answer": "A", "task_type": "ego"}])",
       "ego_0|m.mp4|Who?|B;A;|0|ego;"},
      {"questions",
       R"({"id": "q", "video": "v.mp4", "question": "Who?", "options": ["x", "y"], "answer": "y", "type": ["a", "b"]})",
       "q|v.mp4|Who?|x;y;|1|a;b;"},
  };
  for (const Case& each : cases) {
    const Dataset dataset = read(each.content);
    EXPECT_EQ(dataset.format, each.format) << each.content;
    EXPECT_THAT(lines_of(dataset), ElementsAre(each.line));
  }
}

TEST_F(Datasets, ParquetGivesListsAndNulls) {
  EXPECT_THAT(
      lines_of(read_dataset(parquet_file)),
      ElementsAre(
          "001-1|-aB1|How many moons?|1.;2.;|1|Counting Problem;duration: short;domain: Knowledge;",
          "001-2|-aB1|What rises?|The sun.;A kite.;Smoke.;|2|Object Recognition;duration: short;domain: Knowledge;",
          "002-1|x9|How many cafés?|Two.;Three.;|0|Counting Problem;duration: long;"));
  EXPECT_THAT([&] { read(read_file(parquet_file).substr(0, 900)); }, fails_with(ErrorCode::bad_input, "cannot read"));
}

TEST_F(Datasets, OwnFileHasSpansHintsAndFreeFormAnswers) {
  const Dataset dataset = read(
      "id;video;question;answer;spans;hints;start;end\n"
      "a;v.mp4;Who?;['Ann', \"O'Hara\"];[(1, 2.5), (4., 6)];1. Who enters? 2. Who leaves?;1,5;9\n"
      "b;v.mp4;How many?;3;1,5-2|7-8\n");
  EXPECT_THAT(dataset.items[0].references, ElementsAre("Ann", "O'Hara"));
  EXPECT_THAT(dataset.items[0].spans, ElementsAre(TimeSpan{1, 2.5}, TimeSpan{4, 6}));
  EXPECT_THAT(dataset.items[0].hints, ElementsAre("Who enters?", "Who leaves?"));
  EXPECT_EQ(dataset.items[0].range, (TimeSpan{1.5, 9}));
  EXPECT_THAT(dataset.items[1].references, ElementsAre("3"));
  EXPECT_THAT(dataset.items[1].spans, ElementsAre(TimeSpan{1.5, 2}, TimeSpan{7, 8}));
}

TEST_F(Datasets, ATableIsTheSameHoweverItWasSaved) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("id\tvideo\tquestion\toptions\tanswer\r\n14012319794\tv\tWhy?\tx|y\t1\r\n"))
    utf16 += {c, '\0'};
  const std::string header = "id|video|question|options|answer\n";
  const std::string header_twice = header + "1.4012319794E+10|v| Why? |\"A. x\nB. y\"|(B)\n" + header;
  for (
      const std::string& content : std::vector<std::string>{
          utf16,
          "\uFEFFID ; Video ; QUESTION ; Options ; Answer\r\n14012319794;v;Why?;['x', 'y'];1,0\r\n;;;;\r\n\r\n",
          "sep=,\nMarch\n\n,id,video,question,options,answer,,\n0,14012319794.0,v,Why?,\"['x'\n 'y']\",1.0",
          "id,video,question,Option A,Option B,Option C,answer\r\"14,012,319,794\",v,Why?,x,y,,b\r",
          header_twice,
          R"({"questions": [{"id": 1.4012319794e10, "video": "v", "question": "Why?", "options": {"B": "y", "A": "x"}, "answer": 1.0}]})",
      }) {
    const Dataset dataset = read(content);
    EXPECT_THAT(lines_of(dataset), ElementsAre("14012319794|v|Why?|x;y;|1|")) << content;
    EXPECT_THAT(dataset.bad_rows, IsEmpty()) << content;
  }
}

TEST_F(Datasets, AnyTextSurvivesCsvAndJsonLines) {
  std::mt19937 random(1);
  const std::vector<std::string> pieces = {"a", " ", ",", ";", "\"", "'", "\\", "\n", "|", "[", "]", "é", "東", "\t"};
  const auto any_text = [&] {
    std::string text = "x";
    for (unsigned i = random() % 8; i > 0; --i) text += pieces[random() % pieces.size()];
    return text + "z";
  };
  std::string csv = "id,video,question,options,answer\n", json;
  std::vector<std::string> expected;
  for (int i = 0; i < 500; ++i) {
    const Item item{std::to_string(i), "v", any_text(), {any_text(), any_text(), any_text()}, i % 3};
    csv += csv_row({item.id, item.video, item.question, Json(item.options).dump(), static_cast<double>(i % 3)});
    json += Json{{"id", i}, {"video", "v"}, {"question", item.question}, {"options", item.options}, {"answer", i % 3}}
                .dump() +
            "\n";
    expected.push_back(line_of(item));
  }
  EXPECT_EQ(lines_of(read(csv)), expected);
  EXPECT_EQ(lines_of(read(json)), expected);
}

TEST_F(Datasets, ALongRaggedTableKeepsItsRowNumbers) {
  std::string csv = "id,video,question,type\n";
  for (int i = 0; i < 110'000; ++i) csv += std::to_string(i) + (i % 1000 == 0 ? ",v,q\n" : ",v,q,t\n");
  const Dataset dataset = read(csv + "last,v,q,t,too many\n");
  EXPECT_EQ(line_of(dataset.items.at(109'000)), "109000|v|q||-|");
  EXPECT_EQ(dataset.bad_rows.at(0).place, "row 110002");
}

TEST_F(Datasets, BadRowsAreListedWithPlaceAndCause) {
  const Dataset dataset = read(
      "id,video,question,options,answer\n"
      "ok,v,Why?,x|y,0\n"
      "c,v,Why, oh why?,x|y,0\n"
      "1.4E+10,v,Why?,x|y,0\n"
      "ok,v,Why?,x|y,0\n"
      "d,,Why?,x|y,0\n"
      "e,v,Why?,\"x, y\",0\n"
      "f,v,Why?,x|y,7\n");
  std::vector<std::string> told;
  told.reserve(dataset.bad_rows.size());
  for (const BadRow& row : dataset.bad_rows) told.push_back(row.place + ": " + row.cause);
  EXPECT_EQ(dataset.items.size(), 1);
  EXPECT_THAT(told, ElementsAre(HasSubstr("row 3: it has 6 cells"), HasSubstr("row 4: the id \"1.4E+10\" was rounded"),
                                HasSubstr("row 5: an earlier row"), HasSubstr("row 6: it names no video"),
                                HasSubstr("row 7: it has one option"), HasSubstr("row 8: its answer \"7\"")));
  EXPECT_EQ(read("{\"id\": \n{\"id\": 1, \"video\": \"v\", \"question\": \"q\"}\n").bad_rows.at(0).place, "line 1");
}

TEST_F(Datasets, AFileThatCannotBeReadNamesTheCause) {
  const auto reading = [&](const std::string& content) { return [this, content] { read(content); }; };
  EXPECT_THAT(reading(" \n"), fails_with(ErrorCode::bad_input, "empty"));
  EXPECT_THAT(reading("[\n{\"a\": 1},\n]"), fails_with(ErrorCode::bad_input, "line 3"));
  EXPECT_THAT(reading(std::string(500, '[') + std::string(500, ']')), fails_with(ErrorCode::bad_input, "nested"));
  EXPECT_THAT(reading("id,video,question\n1,v,\"Why?\n2,v,How?\n"), fails_with(ErrorCode::bad_input, "row 2 opens"));
  EXPECT_THAT(reading("id,video,question,Question\n1,v,a,b\n"), fails_with(ErrorCode::bad_input, "twice"));
  EXPECT_THAT(reading("1,v,Why?\n"), fails_with(ErrorCode::unsupported, "header"));
  EXPECT_THAT(reading("PK\3\4"), fails_with(ErrorCode::unsupported, "workbook"));
  EXPECT_THAT(reading(R"({"question": {"0": "q"}, "video": {"0": "v"}})"),
              fails_with(ErrorCode::unsupported, "orient"));
}

TEST_F(Datasets, AnswersAreNotGuessed) {
  const std::string header = "id,video,question,options,answer\n", from_one = header + "a,v,q,x|y,1\nb,v,q,x|y,2\n";
  EXPECT_THAT([&] { read(from_one); }, fails_with(ErrorCode::bad_input, "--answer-base one"));
  EXPECT_THAT(lines_of(read(from_one, {.answer_base = Base::one})), ElementsAre("a|v|q|x;y;|0|", "b|v|q|x;y;|1|"));
  EXPECT_THAT([&] { read("id,video,question,option1,option2,answer\na,v,q,x,y,1\n"); },
              fails_with(ErrorCode::bad_input, "--answer-base one"));

  const std::string either = header + "a,v,q,1|2|3,2\n";
  EXPECT_THAT([&] { read(either); }, fails_with(ErrorCode::bad_input, "option C by its place or option B by its text"));
  EXPECT_EQ(read(either + "b,v,q,x|y,0\n").items[0].answer, 2);
  EXPECT_EQ(read(either + "b,v,q,x|y,y\n").items[0].answer, 1);
}

TEST_F(Datasets, TypesThatAreSpeltDifferentlyAreOne) {
  const Dataset dataset = read("video,question,type\nv,q,café.\nv,q,Café\nv,q,CAFE\u0301\nv,q,Café\n");
  for (const Item& item : dataset.items) EXPECT_THAT(item.types, ElementsAre("Café"));
}

TEST_F(Datasets, VideoAdsMayNumberEachVideosQuestions) {
  EXPECT_THAT(lines_of(read("question_id,video_name,videoID,question\n1,a.mp4,a,q\n1,b.mp4,b,q\n")),
              ElementsAre("a_1|a.mp4|q||-|", "b_1|b.mp4|q||-|"));
}

TEST(Cells, SecondsAreReadUnlessAmbiguous) {
  const auto seconds = [](std::string_view text) { return seconds_in({.kind = Value::Kind::text, .text = text}); };
  for (const char* text : {"1200.25", "1200,25", "1,200.25", "1.200,25", "1\u00A0200,25", "20:00.25", "0:20:00,250"}) {
    EXPECT_EQ(seconds(text), 1200.25) << text;
  }
  for (const char* text : {"1,200", "NaN", "1:75", "1e308:00", "about 5"}) {
    EXPECT_THAT([&] { seconds(text); }, fails_with(ErrorCode::bad_input, "seconds")) << text;
  }
}

TEST(Cells, OnlyIdsThatAreNumbersAreRespelt) {
  for (const char* id : {"001", "1.5", "1.100", "1e10", "12E+3x", "0074f737-11cb", "3.mp4"}) EXPECT_EQ(id_in(id), id);
  EXPECT_EQ(id_in("=\"007\""), "007");
  EXPECT_EQ(id_in("4.010.069.381"), "4010069381");
}

TEST_F(Datasets, SideFilesAddAnswersTypesAndSpans) {
  const fs::path questions =
      write("questions.json", R"([{"q_uid": "u", "question": "q", "option 0": "x", "option 1": "y"}])");
  const std::string bare_hash = read_dataset(questions).hash;
  write("subset_answers.json", R"({"u": 1, "other": 0})");
  const Dataset dataset = read_dataset(questions, {.types = write("types.json", R"([[0, "u", "q", [1, 3]]])"),
                                                   .truth_spans = write("spans.csv", "id,spans\nu,\"[1, 2]\"\n")});
  EXPECT_THAT(lines_of(dataset), ElementsAre("u|u|q|x;y;|1|purpose;tools;"));
  EXPECT_THAT(dataset.items[0].spans, ElementsAre(TimeSpan{1, 2}));
  EXPECT_NE(dataset.hash, bare_hash);
  EXPECT_THAT([&] { read_dataset(questions, {.types = write("none.json", R"({"w": "t"})")}); },
              fails_with(ErrorCode::bad_input, "no id in"));
}

TEST_F(Datasets, AFolderJoinsTasksAndShardsButNotSplits) {
  const char* task = R"([{"video": "v.mp4", "question": "q", "candidates": ["x", "y"], "answer": "x"}])";
  write("mv/json/order.json", task);
  write("mv/json/count.json", task);
  write("mv/info.json", R"({"licence": "MIT"})");
  EXPECT_THAT(lines_of(read_dataset(folder / "mv")),
              ElementsAre("count_0|v.mp4|q|x;y;|0|count;", "order_0|v.mp4|q|x;y;|0|order;"));

  for (const char* name : {"val-00000-of-00002.csv", "val-00001-of-00002.csv", "train.csv"}) {
    write(std::string("own/") + name, "video,question\nv,q\n");
  }
  EXPECT_THAT([&] { read_dataset(folder / "own"); },
              fails_with(ErrorCode::usage, "train.csv, val. Pick one with --split"));
  EXPECT_THAT(lines_of(read_dataset(folder / "own", {.split = "val"})), ElementsAre("1|v|q||-|", "2|v|q||-|"));
}

TEST_F(Datasets, VideosAreFoundAsEachDownloadLaysThemOut) {
  for (const char* name : {"v/0001/41.mp4", "v/0002/41.mp4", "v/a/7.mp4", "v/b/7.mkv", "private.mp4"}) write(name, "x");
  fs::create_directory_symlink(folder / "v", folder / "v/loop");
  write("map_vid_vidorID.json", R"({"41": "0002/41"})");
  const Dataset next = read("video,qid,question,a0,a1\n41,1,q,x,y\n7,1,q,x,y\n8,1,q,x,y\n../private.mp4,1,q,x,y\n");
  const VideoFinder finder(next, folder / "v");
  EXPECT_EQ(finder.video_of(next.items[0]), folder / "v/0002/41.mp4");
  EXPECT_THAT([&] { finder.video_of(next.items[1]); }, fails_with(ErrorCode::not_found, "could be"));
  EXPECT_THAT([&] { finder.video_of(next.items[2]); }, fails_with(ErrorCode::not_found, "no video \"8\""));
  EXPECT_THAT([&] { finder.video_of(next.items[3]); }, fails_with(ErrorCode::not_found));

  const Dataset own = read("video,question\nv\\a\\7.mp4,q\nv/c/7.mp4,q\n");
  EXPECT_EQ(VideoFinder(own, {}).video_of(own.items[0]), folder / "v/a/7.mp4");
  EXPECT_THAT([&] { VideoFinder(own, {}).video_of(own.items[1]); }, fails_with(ErrorCode::not_found));
}

TEST_F(Datasets, SubtitlesAreFoundAndMovedToTheVideosTime) {
  write("auto_subtitle/ad.txt", "1\n00:00:01,000 --> 00:00:02,000\nBuy it\n");
  const Dataset ads = read("question_id,video_name,videoID,question\n1,Ad one.mp4,ad,q\n");
  const std::optional<fs::path> file = VideoFinder(ads, {}).subtitle_of(ads.items[0]);
  ASSERT_TRUE(file);
  EXPECT_THAT(read_subtitles_of(ads.items[0], file.value_or("")), ElementsAre(Segment{1, 2, "Buy it"}));

  const fs::path cues = write("v_en.json", R"([{"timestamp": [1, 2], "text": "before"},
      {"start": "00:01:01.500", "end": "00:01:03.000", "line": "hello"}, {"timestamp": [65, null], "text": "bye"}])");
  EXPECT_THAT(read_subtitles_of({.subtitle_start = 60, .duration = 9}, cues),
              ElementsAre(Segment{1.5, 3, "hello"}, Segment{5, 9, "bye"}));
}

using HubDatasets = test::StandInHub;

TEST_F(HubDatasets, OnlyTheQuestionsAreFetchedAndTheCacheServesOffline) {
  files = {{"videomme/test-00000-of-00001.parquet", read_file(parquet_file)}, {"videos.zip", "large"}};
  hub_fault = [&](const Request& request, Reply& reply) {
    if (request.path != "/api/datasets/lab/mme/revision/main") return;
    Json siblings;
    for (const auto& [name, content] : files) siblings.push_back({{"rfilename", name}});
    reply = {.body = Json{{"sha", commit}, {"siblings", siblings}}.dump()};
  };
  const Dataset dataset = read_dataset("hf:lab/mme");
  EXPECT_EQ(lines_of(dataset), lines_of(read_dataset(parquet_file)));
  EXPECT_THAT(dataset.files.at(0).string(), HasSubstr("/hub/datasets--lab--mme/snapshots/" + commit));
  for (const Request& request : hub.requests()) {
    EXPECT_THAT(request.path, testing::AllOf(HasSubstr("/datasets/lab/mme/"), testing::Not(HasSubstr("zip"))));
  }
  EXPECT_THAT([] { read_dataset("hf:../mme"); }, fails_with(ErrorCode::usage));

  const std::size_t requests = hub.requests().size();
  set("HF_HUB_OFFLINE", "1");
  EXPECT_EQ(read_dataset("hf:lab/mme").hash, dataset.hash);
  EXPECT_EQ(hub.requests().size(), requests);
}

TEST(SharedDatasets, EveryRowIsRead) {
  const std::optional<fs::path> root = test::shared_file("datasets");
  if (!root) GTEST_SKIP() << "needs the shared datasets";
  for (const auto& [name, format, count] : std::vector<std::tuple<const char*, const char*, std::size_t>>{
           {"egoschema/subset_anno.json", "egoschema", 500},
           {"egoschema/few_shot_generated.json", "egoschema", 6},
           {"nextqa", "nextqa", 4996},
           {"intentqa", "intentqa", 2134},
           {"nextgqa/val.csv", "nextgqa", 3358},
           {"tempcompass/questions.json", "tempcompass", 1580},
           {"mvbench", "mvbench", 600},
           {"longvideobench", "longvideobench", 1337}}) {
    const Dataset dataset = read_dataset(*root / name);
    EXPECT_EQ(dataset.format, format);
    EXPECT_EQ(std::ranges::count_if(dataset.items, [](const Item& item) { return item.answer.has_value(); }), count)
        << name;
    EXPECT_THAT(dataset.bad_rows, IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace vidask::eval
