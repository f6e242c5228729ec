#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "formats/json.h"
#include "media/fixtures/fixtures.h"
#include "media/frame_converter.h"
#include "media/frame_stream.h"
#include "media/frame_times.h"
#include "media/probe.h"
#include "media/thumbnail.h"
#include "media/video_reader.h"
#include "support/support.h"

namespace vidask::media {
namespace {

using test::fails_with;
using test::media_fixture;

struct Seen {
  double time = 0;
  double end = 0;
  std::size_t pixels = 0;  // A hash.
  double wanted = 0;
};

struct Reading {
  std::vector<Seen> samples;
  Coverage coverage;
};

std::size_t hash_of(const std::vector<std::uint8_t>& bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

Reading read(const fs::path& path, FrameSelection selection = EveryFrame{}, int threads = 1) {
  VideoReader reader(path, std::move(selection), threads);
  FrameConverter converter;
  Reading reading;
  while (const std::optional<Sample> sample = reader.next()) {
    const Frame& frame = sample->frame;
    reading.samples.push_back({frame.time(), frame.end(), hash_of(converter.convert(frame).rgb), sample->wanted});
  }
  reading.coverage = reader.coverage();
  return reading;
}

std::vector<Seen> on_screen_at(const std::vector<Seen>& all, const std::vector<double>& times) {
  std::vector<Seen> expected;
  for (const double time : times) {
    const auto found = std::ranges::find_if(all, [&](const Seen& frame) { return time < frame.end - 1e-6; });
    if (found != all.end()) expected.push_back({found->time, found->end, found->pixels, time});
  }
  return expected;
}

void expect_same(const Reading& actual, const std::vector<Seen>& expected) {
  EXPECT_EQ(actual.coverage.describe(), "");
  ASSERT_EQ(actual.samples.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    SCOPED_TRACE(expected[i].wanted);
    ASSERT_NEAR(actual.samples[i].wanted, expected[i].wanted, 1e-6);
    ASSERT_NEAR(actual.samples[i].time, expected[i].time, 1e-6);
    ASSERT_NEAR(actual.samples[i].end, expected[i].end, 1e-4);
    ASSERT_EQ(actual.samples[i].pixels, expected[i].pixels);
  }
}

struct SoundFile {
  std::string name;
  std::size_t frames;
  double end;
};

void PrintTo(const SoundFile& file, std::ostream* out) { *out << file.name; }

class SoundVideo : public testing::TestWithParam<SoundFile> {};

TEST_P(SoundVideo, EverySelectionAgreesWithAStraightDecode) {
  const fs::path path = media_fixture(GetParam().name);
  const Reading straight = read(path);
  const std::vector<Seen>& all = straight.samples;
  ASSERT_EQ(all.size(), GetParam().frames);
  EXPECT_EQ(straight.coverage.describe(), "");
  const double end = all.back().end;
  EXPECT_NEAR(end, GetParam().end, 0.06);
  const double probed_end = probe(path).video->end;
  EXPECT_NEAR(probed_end, end, 0.06);

  std::mt19937 random(1);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  for (int round = 0; round < 12; ++round) {
    SCOPED_TRACE(round);
    std::vector<double> times(1 + random() % 6);
    for (double& time : times) time = random() % 3 == 0 ? all[random() % all.size()].time : between(-0.5, end + 0.5);
    std::ranges::sort(times);
    expect_same(read(path, AtTimes{times}, 1 + round % 3), on_screen_at(all, times));
  }
  for (const AtRate rate : {AtRate{1, 0}, AtRate{between(0.1, 3), between(0, end)}, AtRate{40, end * 0.9}}) {
    std::vector<double> times;
    for (auto i = static_cast<int>(std::ceil(rate.from * rate.per_second - 1e-6)); i / rate.per_second < end + 1; ++i) {
      times.push_back(i / rate.per_second);
    }
    expect_same(read(path, rate, 2), on_screen_at(all, times));
  }
  expect_same(read(path, EvenlySpread{2}), on_screen_at(all, {probed_end / 4, probed_end * 3 / 4}));
  const auto resumed = all.begin() + std::ssize(all) * 4 / 5;
  expect_same(read(path, EveryFrame{(resumed->time + resumed->end) / 2}), {resumed, all.end()});

  // Numbering frames by their packets finds the same frames as decoding them all.
  const std::vector<double> listed = frame_times(path);
  ASSERT_EQ(listed.size(), all.size());
  for (const std::size_t i : {std::size_t{0}, all.size() / 2, all.size() - 1}) {
    EXPECT_EQ(read(path, AtTimes{{listed[i]}}).samples.at(0).pixels, all[i].pixels) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Files, SoundVideo,
    testing::ValuesIn(std::vector<SoundFile>{
        {"base.mp4", 250, 10},        {"vfr.mp4", 58, 10},        {"onekey.mp4", 250, 10},
        {"opengop.mp4", 250, 10},     {"refresh.mp4", 250, 10},   {"editlist.mp4", 167, 6.68},
        {"noduration.webm", 250, 10}, {"nopts.avi", 250, 10},     {"mpeg4.avi", 250, 10},
        {"mjpeg.mov", 250, 10},       {"mpeg2.ts", 250, 10},      {"mpeg2.mpg", 250, 10},
        {"hevc.mp4", 125, 5},         {"hevclayers.mp4", 125, 5}, {"av1.mp4", 30, 3},
        {"raw.h264", 250, 10},        {"start600.ts", 250, 10},   {"clockreset.ts", 500, 20.1},
        {"midgop.ts", 200, 9.5},      {"reschange.ts", 100, 4},   {"interlaced.ts", 50, 2},
        {"cover.mp4", 250, 10},       {"long.mp4", 2000, 200},    {"long.mkv", 2000, 200},
        {"long.avi", 2000, 200},      {"long.flv", 2000, 200},    {"longfragments.mp4", 2000, 200}}));

TEST(VideoReader, TimesAreTheFramesOwn) {
  const std::vector<Seen> variable = read(media_fixture("vfr.mp4")).samples;
  EXPECT_DOUBLE_EQ(variable[50].time, 2);
  EXPECT_DOUBLE_EQ(variable[50].end, 3);
  for (const char* name : {"base.mp4", "editlist.mp4", "nopts.avi", "mpeg4.avi", "noduration.webm", "raw.h264"}) {
    const std::vector<Seen> frames = read(media_fixture(name)).samples;
    for (std::size_t i = 0; i < frames.size(); ++i) ASSERT_NEAR(frames[i].time, 0.04 * i, 1e-3) << name;
  }
}

TEST(VideoReader, AnEditStartsWithItsFirstVisibleFrame) {
  EXPECT_EQ(read(media_fixture("editlist.mp4"), AtTimes{{0}}).samples.at(0).pixels,
            read(media_fixture("base.mp4"), AtTimes{{3.32}}).samples.at(0).pixels);
}

TEST(VideoReader, SampleCountsMatchTheReference) {
  const std::optional<fs::path> reference = test::shared_file("videos/complexity.json");
  if (!reference) GTEST_SKIP() << "no shared videos";
  const auto videos = nlohmann::json::parse(read_file(*reference));
  for (const auto& [name, figures] : videos.items()) {
    VideoReader reader(reference->parent_path() / name, AtRate{1}, 2);
    int count = 0;
    while (reader.next()) ++count;
    EXPECT_EQ(count, figures["frames"].get<int>()) << name;
    EXPECT_EQ(reader.coverage().describe(), "") << name;
  }
}

TEST(Damage, ATruncatedFileIsPartialAndNoFrameIsInvented) {
  for (const char* name : {"truncated.mp4", "truncated.mkv"}) {
    SCOPED_TRACE(name);
    const fs::path path = media_fixture(name);
    EXPECT_NEAR(probe(path).duration, 10, 0.1);
    const Reading all = read(path);
    EXPECT_TRUE(all.coverage.truncated);
    EXPECT_THAT(all.coverage.damaged, testing::IsEmpty());
    EXPECT_NEAR(all.coverage.span.end, 4.8, 0.5);
    const Reading spread = read(path, EvenlySpread{4});
    EXPECT_EQ(spread.samples.size(), 2);
    EXPECT_TRUE(spread.coverage.truncated);
    const Reading late = read(path, AtTimes{{9}});
    EXPECT_THAT(late.samples, testing::IsEmpty());
    EXPECT_TRUE(late.coverage.truncated);
  }
}

TEST(Damage, ReadingGoesOnAndTheGapIsReported) {
  const std::size_t last_pixels = read(media_fixture("base.mp4"), AtTimes{{9.99}}).samples.at(0).pixels;
  for (const char* name : {"damaged.mp4", "damaged.mkv", "damaged.ts"}) {
    for (const int threads : {1, 3}) {
      SCOPED_TRACE(testing::Message() << name << " " << threads);
      const auto [samples, coverage] = read(media_fixture(name), EveryFrame{}, threads);
      EXPECT_GE(samples.size(), 190);
      EXPECT_EQ(samples.back().pixels, last_pixels);
      EXPECT_FALSE(coverage.truncated);
      ASSERT_THAT(coverage.damaged, testing::Not(testing::IsEmpty()));
      EXPECT_NEAR(coverage.damaged.front().start, 3.9, 0.5);
      EXPECT_LT(coverage.damaged.back().end, 6.1);

      const auto gap = std::ranges::adjacent_find(samples, [](const Seen& a, const Seen& b) { return a.end < b.time; });
      ASSERT_NE(gap, samples.end());
      const Reading around = read(media_fixture(name), AtTimes{{1, gap->end + 0.01, 9}}, threads);
      EXPECT_EQ(around.samples.size(), 2);
      EXPECT_TRUE(around.coverage.partial());
    }
  }
}

TEST(Damage, SpoiltFilesGiveFramesInOrderOrAnError) {
  const test::TemporaryFolder folder;
  std::mt19937 random(2);
  for (const char* name : {"base.mp4", "long.mkv", "mpeg2.ts", "nopts.avi", "noduration.webm"}) {
    for (int round = 0; round < 6; ++round) {
      std::string bytes = read_file(media_fixture(name));
      for (int i = 0; i < 60; ++i)
        bytes[random() % (round % 2 == 0 ? bytes.size() : 20'000)] = static_cast<char>(random());
      replace_file(folder / name, bytes);
      try {
        VideoReader reader(folder / name, EvenlySpread{20}, 1 + round % 3);
        for (double last = -1; const std::optional<Sample> sample = reader.next(); last = sample->frame.time()) {
          ASSERT_GE(sample->frame.time(), last) << name << " " << round;
          ASSERT_GT(sample->frame.end(), sample->frame.time());
          make_thumbnail(sample->frame);
        }
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr(name));
      }
    }
  }
}

TEST(Opening, BadFilesGetAPlainErrorAndNoLogs) {
  const test::TemporaryFolder folder;
  replace_file(folder / "empty.mp4", "");
  replace_file(folder / "notes.txt", std::string(4000, 'a'));
  const fs::path unfinished = media_fixture("nomoov.mp4");
  testing::internal::CaptureStderr();
  EXPECT_THAT([&] { probe(folder / "none.mp4"); }, fails_with(ErrorCode::not_found, "none.mp4"));
  EXPECT_THAT([&] { probe(folder.path()); }, fails_with(ErrorCode::bad_input, "folder"));
  EXPECT_THAT([&] { probe(folder / "empty.mp4"); }, fails_with(ErrorCode::bad_input, "is empty"));
  EXPECT_THAT([&] { probe(folder / "notes.txt"); }, fails_with(ErrorCode::bad_input, "not a video"));
  EXPECT_THAT([&] { probe(unfinished); }, fails_with(ErrorCode::bad_input, "missing or damaged"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Opening, CoverArtIsNotVideo) {
  const MediaInfo song = probe(media_fixture("coveronly.mp3"));
  EXPECT_FALSE(song.video);
  EXPECT_TRUE(song.has_audio);
  EXPECT_NEAR(song.duration, 10, 0.1);
  EXPECT_THAT([] { read(media_fixture("coveronly.mp3")); }, fails_with(ErrorCode::bad_input, "no video"));
  EXPECT_EQ(probe(media_fixture("cover.mp4")).video->width, 320);
}

TEST(Opening, APathIsOnlyEverOneLocalFile) {
  const test::TemporaryFolder folder;
  const fs::path previous = fs::current_path();
  fs::current_path(folder.path());
  for (const char* name : {"a.mp4", "pipe:0", "concat:a.mp4|a.mp4", "12:30 100%d.mp4", "-", "what?#.MP4"}) {
    fs::copy_file(media_fixture("still.mp4"), name);
    EXPECT_NEAR(probe(name).duration, 10, 0.01) << name;
  }
  EXPECT_THAT([] { probe("file:a.mp4"); }, fails_with(ErrorCode::not_found));
  replace_file("list.mp4", "ffconcat version 1.0\nfile a.mp4\n");
  replace_file("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\na.mp4\n#EXT-X-ENDLIST\n");
  EXPECT_THAT([] { probe("list.mp4"); }, fails_with(ErrorCode::bad_input, "playlist"));
  EXPECT_THAT([] { probe("list.m3u8"); }, fails_with(ErrorCode::bad_input, "playlist"));
  fs::current_path(previous);
}

TEST(Opening, FramesPastTheLimitAreRefused) {
  const test::TemporaryFolder folder;
  test::run_ffmpeg_script(folder.path(), "ff -f lavfi -i color=s=16400x16 -frames:v 1 -c:v ffv1 wide.mkv");
  EXPECT_THAT([&] { probe(folder / "wide.mkv"); }, fails_with(ErrorCode::limit, "16400x16"));
  EXPECT_THAT([&] { read(folder / "wide.mkv"); }, fails_with(ErrorCode::limit, "16400x16"));
}

TEST(Opening, ExtensionsAreKnownInAnyCase) {
  EXPECT_TRUE(has_video_extension("a/B.MoV"));
  EXPECT_TRUE(has_audio_extension("b.flac"));
  for (const char* name : {"mp4", "a.", "a.mp", "a.srt", "a.mp3", "a.mp4.part"})
    EXPECT_FALSE(has_video_extension(name));
}

TEST(VideoReader, RefusesSenselessSelections) {
  const fs::path path = media_fixture("still.mp4");
  for (const FrameSelection& selection :
       std::vector<FrameSelection>{AtTimes{{2, 1}}, AtTimes{{NAN}}, AtRate{0}, AtRate{NAN}, EvenlySpread{0}}) {
    EXPECT_THAT([&] { read(path, selection); }, fails_with(ErrorCode::usage));
  }
  EXPECT_THAT([&] { read(path, AtRate{1e9}); }, fails_with(ErrorCode::limit));
  EXPECT_THAT(read(path, AtTimes{}).samples, testing::IsEmpty());
  EXPECT_THAT(read(media_fixture("long.mp4"), AtTimes{{1e300}}).samples, testing::IsEmpty());
  EXPECT_THAT(read(media_fixture("long.mkv"), AtRate{1, 1e300}).samples, testing::IsEmpty());
}

TEST(VideoReader, CanBeCancelled) {
  std::atomic<bool> cancelled = false;
  VideoReader reader(media_fixture("base.mp4"), EveryFrame{}, 2, {.cancelled = &cancelled});
  EXPECT_TRUE(reader.next());
  cancelled = true;
  EXPECT_THAT([&] { reader.next(); }, fails_with(ErrorCode::cancelled));
}

TEST(FrameStream, RunsAheadNoFurtherThanItsQueue) {
  for (const int threads : {1, 2}) {
    ThreadPool pool(threads);
    std::atomic<int> prepared = 0;
    const auto prepare = [&](const Sample& sample) {
      if (++prepared == 100) throw Error(ErrorCode::io, "from prepare");
      return std::optional(sample.wanted);
    };
    FrameStream<double> stream(media_fixture("base.mp4"), EveryFrame{}, pool, prepare, {}, 4);
    for (int i = 0; i < 99; ++i) {
      if (i == 1) std::this_thread::sleep_for(std::chrono::milliseconds(100));
      EXPECT_LE(prepared, i + 5);
      EXPECT_NEAR(stream.next().value(), 0.04 * i, 1e-9);
    }
    EXPECT_THAT([&] { stream.next(); }, fails_with(ErrorCode::io, "from prepare"));
  }
}

}  // namespace
}  // namespace vidask::media
