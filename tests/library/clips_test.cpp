#include "library/clips.h"

#include <cmath>

#include "media/audio_reader.h"
#include "media/fixtures/fixtures.h"
#include "media/frame_converter.h"
#include "media/probe.h"
#include "media/video_reader.h"
#include "support/support.h"

namespace vidask::test {
namespace {

class Clips : public testing::Test {
 protected:
  fs::path save(const fs::path& video, TimeSpan span) const {
    return library::save_clip(video, span, out.path(), 1, {});
  }

  TemporaryFolder folder;
  TemporaryFolder out;
};

// When the picture is red.
TimeSpan red_span(const fs::path& video) {
  media::VideoReader reader(video, media::EveryFrame{});
  media::FrameConverter converter(ImageFit{1, 1});
  TimeSpan red{1e9, 0};
  while (const std::optional<media::Sample> sample = reader.next()) {
    if (converter.convert(sample->frame).rgb[0] > 200)
      red = {std::min(red.start, sample->frame.time()), sample->frame.end()};
  }
  return red;
}

// When a channel first makes a sound; the clip's length if it never does.
double first_sound(const fs::path& video, int channel) {
  std::vector<float> samples(200'000);
  samples.resize(media::AudioReader(video, 0, {}, {16'000, 2}).read(samples));
  std::size_t i = channel;
  while (i < samples.size() && std::abs(samples[i]) < 0.1) i += 2;
  return static_cast<double>(i) / 32'000;
}

TEST_F(Clips, PictureAndSoundAreCutBetweenKeyframes) {
  run_ffmpeg_script(folder.path(), "ff -i '" + media_fixture("flash.mp4").string() +
                                       R"(' -f lavfi -i "aevalsrc='0|0.5*sin(3000*t)*gte(t,4.56)':d=10" -c:v copy a.mp4
                                       ff -i a.mp4 -c copy -output_ts_offset 600 a.ts)");
  for (const char* name : {"a.mp4", "a.ts"}) {
    const double start = red_span(folder / name).start - 1.01;
    const fs::path clip = save(folder / name, {start, start + 2});
    EXPECT_NEAR(media::probe(clip).duration, 2, 0.03) << name;
    EXPECT_NEAR(red_span(clip).start, 1.01, 0.002) << name;
    EXPECT_NEAR(red_span(clip).length(), 0.28, 0.002) << name;
    EXPECT_NEAR(first_sound(clip, 1), 1.01, 0.01) << name;
    EXPECT_GE(first_sound(clip, 0), 2) << name;
  }
}

TEST_F(Clips, AwkwardFilesPlay) {
  for (const char* name : {"vfr.mp4", "damaged.mp4", "reschange.ts", "still.mp4"}) {
    EXPECT_NEAR(media::probe(save(media_fixture(name), {1.5, 3.75})).duration, 2.25, 0.05) << name;
  }
  EXPECT_EQ(media::probe(save(media_fixture("rotated.mp4"), {9, 20})).video.value_or(media::VideoInfo{}).width, 180);
  run_ffmpeg_script(folder.path(), "ff -f lavfi -i sine=d=3 a.wav");
  const fs::path sound = save(folder / "a.wav", {1, 2});
  EXPECT_EQ(sound.extension(), ".m4a");
  EXPECT_LT(first_sound(sound, 1), 0.01);
  EXPECT_THAT([&] { save(media_fixture("base.mp4"), {11, 12}); }, fails_with(ErrorCode::bad_input, "nothing to play"));
  EXPECT_EQ(files_under(out.path()).size(), 6);
}

TEST_F(Clips, NothingElseIsOverwritten) {
  const fs::path video = folder / "-rf $(é)\n%d:.mp4";
  fs::copy_file(media_fixture("base.mp4"), video);
  const fs::path taken = out / "_rf___é___d__00001.00-00001.50.mp4";
  replace_file(taken, "mine");
  const fs::path clip = save(video, {1, 1.5});
  EXPECT_EQ(clip, out / "_rf___é___d__00001.00-00001.50_2.mp4");
  EXPECT_EQ(save(video, {1, 1.5}), clip);
  EXPECT_EQ(read_file(taken), "mine");
  EXPECT_EQ(files_under(out.path()).size(), 2);
  EXPECT_THAT([&] { library::prepare_clip_folder(taken); }, fails_with(ErrorCode::io, "cannot save clips"));
}

}  // namespace
}  // namespace vidask::test
