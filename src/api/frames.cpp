#include <algorithm>
#include <cmath>
#include <map>

#include "api/engine_state.h"
#include "api/option_makers.h"
#include "base/error.h"
#include "media/frame_converter.h"
#include "media/frame_stream.h"
#include "media/image_file.h"
#include "media/probe.h"

namespace vidask {
namespace {

// Leaves room for the time and a temporary ending within a file name's 255 bytes.
constexpr std::size_t max_stem_bytes = 200;

struct Still {
  double wanted = 0;
  double time = 0;
  std::optional<Image> image;  // Nothing when the frame is the one before it again.
};

media::FrameSelection selection_of(const FrameOptions& options) {
  const int ways = !options.at.empty() + (options.count > 0) + (options.fps > 0);
  if (ways != 1) fail(ErrorCode::usage, "give one of --at, --count and --fps");
  if (options.count > 0) return media::EvenlySpread{options.count};
  if (options.fps > 0) return media::AtRate{options.fps};
  std::vector<double> times = options.at;
  std::ranges::sort(times);
  return media::AtTimes{std::move(times)};
}

// Names frames by their times, so that the names sort in order and a second run gives the same files.
class FrameSaver {
 public:
  FrameSaver(const fs::path& video, const FrameOptions& options)
      : stem_(video.stem().string().substr(0, max_stem_bytes)), options_(options) {}

  fs::path save(const Image& image, double time) {
    const bool png = options_.format == FrameOptions::Format::png;
    // Past 1,000 frames a second, two frames can round to one millisecond.
    milliseconds_ = std::max(std::lround(time * 1000), milliseconds_ + 1);
    const fs::path path =
        options_.out / std::format("{}_{:010.3f}.{}", stem_, milliseconds_ / 1000.0, png ? "png" : "jpg");
    const std::string bytes = media::encode_image(image, png ? media::ImageFormat::png : media::ImageFormat::jpeg);
    std::error_code ignored;
    if (options_.overwrite || !fs::exists(fs::symlink_status(path, ignored))) {
      replace_file(path, bytes);
    } else if (fs::file_size(path, ignored) != bytes.size() || read_file(path, bytes.size()) != bytes) {
      fail(ErrorCode::io, "{} already holds something else; choose another --out, or give --overwrite", path.string());
    }
    return path;
  }

 private:
  std::string stem_;
  const FrameOptions& options_;
  long milliseconds_ = -1;
};

// Puts the frames in the order of `times`, and returns a list of the times that have none.
std::string arrange(std::vector<SavedFrame>& frames, const std::vector<double>& times) {
  std::map<double, SavedFrame> by_wanted;
  for (SavedFrame& frame : std::exchange(frames, {})) by_wanted[frame.wanted] = std::move(frame);
  std::string lacking;
  for (const double time : times) {
    if (by_wanted.contains(time)) {
      frames.push_back(by_wanted.at(time));
    } else {
      lacking += std::format("{}{}", lacking.empty() ? "" : ", ", time);
    }
  }
  return lacking;
}

}  // namespace

FramesResult Engine::frames(const Path& video, const FrameOptions& options, const Observer& observer) {
  api::check_ranges(options, frame_options);
  media::FrameSelection selection = selection_of(options);
  if (options.out.empty()) fail(ErrorCode::usage, "give the folder for the frames with --out");
  const media::MediaInfo info = media::probe(video, observer);
  const double end = info.video ? info.video->end : info.duration;

  media::FrameConverter converter;
  std::optional<double> previous_time;
  const auto convert = [&](const media::Sample& sample) {
    Still still{sample.wanted, sample.frame.time()};
    if (std::exchange(previous_time, still.time) != still.time) still.image = converter.convert(sample.frame);
    return still;
  };
  media::FrameStream<Still> stream(video, std::move(selection), state_->pool(), convert, observer);

  FrameSaver saver(video, options);
  FramesResult result{{video}};
  while (const std::optional<Still> still = stream.next()) {
    observer.throw_if_cancelled();
    Path path = still->image ? saver.save(*still->image, still->time) : result.frames.back().path;
    result.frames.push_back({still->wanted, still->time, std::move(path)});
    observer.report({"Saving frames", still->wanted, end, Progress::Unit::seconds});
  }

  std::string problem = stream.coverage().describe();
  const std::string lacking = options.at.empty() ? "" : arrange(result.frames, options.at);
  if (!lacking.empty()) {
    problem +=
        std::format("{}no frame at {} s; the picture ends at {:.3f} s", problem.empty() ? "" : "; ", lacking, end);
  }
  if (result.frames.empty()) fail(ErrorCode::bad_input, "{}: {}", video.string(), problem);
  if (!problem.empty()) result.outcome = {video, Status::partial, problem, stream.coverage().damaged};
  return result;
}

}  // namespace vidask
