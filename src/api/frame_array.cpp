#include <algorithm>
#include <cmath>
#include <map>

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

// Copies each frame to its place in the block as it comes, so that the frames are never in memory twice.
class Stacker {
 public:
  Stacker(const std::filesystem::path& video, const std::vector<double>& at) : video_(video) {
    for (std::size_t row = 0; row < at.size(); ++row) rows_.emplace(at[row], row);
  }

  void add(const api::Still& still, double expected) {
    if (array_.times.empty()) begin(*still.image, expected);
    // A stream may change its size midway.
    std::optional<Image> resized;
    if (still.image->width != array_.width || still.image->height != array_.height) {
      resized = media::resized(*still.image, array_.width, array_.height);
    }
    const Image& image = resized ? *resized : *still.image;
    if (rows_.empty()) return put(array_.times.size(), still, image);
    for (auto [row, end] = rows_.equal_range(still.wanted); row != end; ++row) put(row->second, still, image);
  }

  // Closes up the rows of the times that have no frame.
  FrameArray finish(Outcome outcome) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < array_.times.size(); ++row) {
      if (std::isnan(array_.times[row])) continue;
      if (kept != row) std::copy_n(pixels_of(row), row_bytes_, pixels_of(kept));
      array_.wanted[kept] = array_.wanted[row];
      array_.times[kept++] = array_.times[row];
    }
    resize(kept);
    array_.outcome = std::move(outcome);
    return std::move(array_);
  }

 private:
  void begin(const Image& first, double expected) {
    array_.width = first.width;
    array_.height = first.height;
    row_bytes_ = first.rgb.size();
    check_size(expected);
    array_.rgb.reserve((static_cast<std::size_t>(expected) + 1) * row_bytes_);
  }

  void put(std::size_t row, const api::Still& still, const Image& image) {
    if (row >= array_.times.size()) resize(row + 1);
    array_.wanted[row] = still.wanted;
    array_.times[row] = still.time;
    std::ranges::copy(image.rgb, pixels_of(row));
  }

  void resize(std::size_t rows) {
    check_size(static_cast<double>(rows));
    array_.wanted.resize(rows);
    array_.times.resize(rows, NAN);
    array_.rgb.resize(rows * row_bytes_);
  }

  void check_size(double rows) const {
    const double bytes = rows * static_cast<double>(row_bytes_);
    if (bytes <= max_frame_array_bytes) return;
    fail(ErrorCode::limit,
         "{}: {:.0f} frames of {}x{} take {:.1f} GB, past the limit of {} GB; take fewer, or give --size",
         video_.string(), rows, array_.width, array_.height, bytes / 1e9, max_frame_array_bytes / 1'000'000'000);
  }

  std::uint8_t* pixels_of(std::size_t row) { return &array_.rgb[row * row_bytes_]; }

  const std::filesystem::path& video_;
  std::multimap<double, std::size_t> rows_;  // Of each wanted time. Empty when frames are kept in their own order.
  std::size_t row_bytes_ = 0;
  FrameArray array_;
};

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

  Stacker stacker(video, options.at);
  return stacker.finish(api::read_stills(request, pool, observer, std::bind_front(&Stacker::add, &stacker)));
}

std::string to_json(const FrameArray& frames) { return document(json_of(frames.outcome)); }

}  // namespace vidask
