#include "timeline/frame_folder.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "media/frame_converter.h"
#include "media/probe.h"
#include "media/video_reader.h"
#include "timeline/complexity_meter.h"
#include "timeline/fail_alone.h"

namespace vidask::timeline {
namespace {

std::vector<fs::directory_entry> visible_entries(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(*entry);
  }
  return entries;
}

Image read_image(const fs::path& path, const ImageFit& fit) {
  const std::optional<media::Sample> sample = media::VideoReader(path, media::EveryFrame()).next();
  if (!sample) fail(ErrorCode::bad_input, "{} holds no picture", path.string());
  return media::FrameConverter(fit).convert(sample->frame);
}

}  // namespace

bool is_frame_folder(const fs::path& folder) {
  const std::vector<fs::directory_entry> entries = visible_entries(folder);
  const auto is_no_frame = [](const fs::directory_entry& entry) {
    std::error_code ignored;
    return entry.is_directory(ignored) || media::has_video_or_gif_extension(entry);
  };
  return std::ranges::any_of(entries, media::has_image_extension) && std::ranges::none_of(entries, is_no_frame);
}

FrameFolder::FrameFolder(const fs::path& folder, double frames_per_second) : path(folder), rate(frames_per_second) {
  for (const fs::directory_entry& entry : visible_entries(folder)) {
    if (media::has_image_extension(entry)) frames.push_back(entry);
  }
  std::ranges::sort(frames,
                    [](const fs::path& a, const fs::path& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
}

Complexity complexity_of(const Context& context, const FrameFolder& folder, std::span<const int> windows) {
  ComplexityMeter meter(windows);
  auto& encoder = context.models.get<models::FrameEncoder>(context.settings.models.frame_encoder, context.observer);
  ThreadPool& pool = context.models.pool();
  const int seconds = static_cast<int>(std::ceil(folder.duration() - 1e-6));
  const int batch_size = 4 * pool.size();
  Flaws flaws;
  for (int first = 0; first < seconds; first += batch_size) {
    context.observer.throw_if_cancelled();
    context.observer.report({"Measuring " + folder.path.filename().string(), static_cast<double>(first),
                             folder.duration(), Progress::Unit::seconds});
    std::vector<Image> images(std::min(batch_size, seconds - first));
    std::vector<std::optional<Error>> errors(images.size());
    pool.for_each(images.size(), [&](std::size_t i) {
      const auto place = static_cast<std::size_t>(static_cast<double>(first + i) * folder.rate + 1e-9);
      errors[i] = fail_alone([&] { images[i] = read_image(folder.frames.at(place), encoder.image_fit()); });
    });
    std::erase(images, Image());
    std::vector<models::Embedding> vectors;
    if (!images.empty()) vectors = encoder.embed(images);
    auto vector = vectors.begin();
    for (int second = first; const std::optional<Error>& error : errors) {
      if (error) {
        flaws.add({{{second + 0.0, second + 1.0}}, flaws.any() ? "" : error->what()});
      } else {
        meter.add(second, std::move(*vector++));
      }
      ++second;
    }
  }
  Complexity complexity = meter.result();
  if (complexity.frames == 0) fail(ErrorCode::bad_input, "{} has no frame that can be read", folder.path.string());
  complexity.flaws = std::move(flaws);
  return complexity;
}

}  // namespace vidask::timeline
