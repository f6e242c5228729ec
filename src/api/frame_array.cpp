#include "api/json_parts.h"
#include "api/option_makers.h"
#include "api/shared_options.h"
#include "api/still_reader.h"
#include "base/cpu_count.h"
#include "base/error.h"
#include "media/image_scaling.h"
#include "vidask/arrays.h"

namespace vidask {
namespace {

void check_size(const std::filesystem::path& video, const Image& frame, double count) {
  const double bytes = count * static_cast<double>(frame.rgb.size());
  if (bytes <= max_frame_array_bytes) return;
  fail(ErrorCode::limit,
       "{}: {:.0f} frames of {}x{} take {:.1f} GB, past the limit of {} GB; take fewer, or give --size", video.string(),
       count, frame.width, frame.height, bytes / 1e9, max_frame_array_bytes / 1'000'000'000);
}

}  // namespace

OptionTable frame_array_options(FrameArrayOptions& options) {
  return api::frame_choice_options(options.at, options.count, options.fps) +
         OptionTable{api::integer("size", "The longest side of a frame, in pixels (default: as it is shown)",
                                  options.size, {16, 16384, true}),
                     api::thread_option(options.threads)};
}

FrameArray read_frames(const std::filesystem::path& video, const FrameArrayOptions& options, const Observer& observer) {
  api::check_ranges(options, frame_array_options);
  api::StillRequest request{video, {options.at, options.count, options.fps}, std::nullopt, "Reading frames"};
  if (options.size > 0) request.fit = {.width = options.size, .height = options.size, .is_bound = true};
  ThreadPool pool(options.threads > 0 ? options.threads : usable_cpus());

  std::vector<api::Still> stills;
  FrameArray result{api::read_stills(request, pool, observer, [&](const api::Still& still, double expected) {
    stills.push_back(still);
    check_size(video, *still.image, std::max(expected, static_cast<double>(stills.size())));
  })};
  api::arrange(stills, options.at);

  result.width = stills.front().image->width;
  result.height = stills.front().image->height;
  result.rgb.reserve(stills.size() * stills.front().image->rgb.size());
  const auto append = [&](const Image& image) {
    result.rgb.insert(result.rgb.end(), image.rgb.begin(), image.rgb.end());
  };
  for (api::Still& still : stills) {
    observer.throw_if_cancelled();
    // Each is freed as it is taken, so the frames are never in memory twice.
    const std::shared_ptr<const Image> image = std::move(still.image);
    // A stream may change its size midway.
    const bool fits = image->width == result.width && image->height == result.height;
    fits ? append(*image) : append(media::resized(*image, result.width, result.height));
    result.wanted.push_back(still.wanted);
    result.times.push_back(still.time);
  }
  return result;
}

std::string to_json(const FrameArray& frames) { return document(json_of(frames.outcome)); }

}  // namespace vidask
