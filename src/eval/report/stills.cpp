#include "eval/report/stills.h"

#include <algorithm>
#include <cmath>

#include "formats/page.h"
#include "media/frame_converter.h"
#include "media/image_file.h"
#include "media/probe.h"
#include "media/video_reader.h"
#include "timeline/fail_alone.h"

namespace vidask::eval {
namespace {

constexpr double long_side = 200;

void read_video(const fs::path& video, const std::map<double, int>& numbers, std::vector<std::string>& urls,
                const Observer& observer) {
  const std::optional<media::VideoInfo> info = media::probe(video, observer).video;
  if (!info) return;
  const auto scaled = [&](int side) {
    return std::max(2, static_cast<int>(std::lround(side * long_side / std::max({info->width, info->height, 1}))));
  };
  media::FrameConverter converter(
      ImageFit{.width = scaled(info->width), .height = scaled(info->height), .filter = ImageFit::Filter::area});
  media::AtTimes wanted;
  for (const auto& [time, number] : numbers) wanted.times.push_back(time);
  media::VideoReader reader(video, std::move(wanted), 1, observer);
  while (const std::optional<media::Sample> sample = reader.next()) {
    const std::string jpeg = media::encode_image(converter.convert(sample->frame), media::ImageFormat::jpeg);
    urls[numbers.at(sample->wanted)] = data_url("image/jpeg", jpeg);
  }
}

}  // namespace

int Stills::want(const std::string& video, double time) {
  const auto [entry, is_new] = numbers_[video].try_emplace(time, size_);
  if (is_new) ++size_;
  return entry->second;
}

bool Stills::has(const std::string& video, double time) const {
  const auto found = numbers_.find(video);
  return found != numbers_.end() && found->second.contains(time);
}

std::vector<std::string> Stills::read(ThreadPool& pool, const Observer& observer) const {
  const std::vector<decltype(numbers_)::value_type> videos(numbers_.begin(), numbers_.end());
  std::vector<std::string> urls(size_);
  std::atomic<int> done = 0;
  pool.for_each(videos.size(), [&](std::size_t i) {
    const auto& [video, numbers] = videos[i];
    if (const auto error = timeline::fail_alone([&] { read_video(video, numbers, urls, observer); })) {
      observer.warn(std::string("the page lacks a video's frames: ") + error->what());
    }
    observer.report(
        {"Reading frames", static_cast<double>(done += static_cast<int>(numbers.size())), static_cast<double>(size_)});
  });
  return urls;
}

}  // namespace vidask::eval
