#include "timeline/portable/soundness.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "formats/hash.h"
#include "media/probe.h"
#include "timeline/video.h"

namespace vidask::timeline {
namespace {

using store::PortableTrack;

void require(bool holds, std::string_view otherwise) {
  if (!holds) fail(ErrorCode::bad_input, "{}", otherwise);
}

// A stream may start a little before 0. False for NaN.
bool is_time(double time) { return std::abs(time) <= media::max_duration; }

bool is_length(double seconds) { return seconds >= 0 && is_time(seconds); }

void check(TimeSpan span) {
  require(is_time(span.start) && is_time(span.end), "a time is out of range");
  require(span.start <= span.end, "a stretch ends before it starts");
}

void check_frames(const std::vector<double>& frames) {
  require(!frames.empty() && std::ranges::all_of(frames, is_time), "a moment has no frame, or one out of range");
}

void check_path(const std::string& path) {
  constexpr std::size_t longest = 4096;
  require(path.starts_with('/') && path.size() <= longest && !path.contains('\0'), "a path is not valid");
}

void check(const store::Description& description) {
  Video video;
  require(video.take(description) && is_length(video.duration) && is_length(video.picture_end.value_or(0)) &&
              video.frame_pixels >= 0,
          "the video's length or size is out of range");
}

bool has_only_rows_of_its_kind(const PortableTrack& track) {
  const std::size_t rows =
      track.segments.size() + track.moments.size() + track.captions.size() + track.vectors.size() + track.images.size();
  const std::string& kind = track.kind;
  if (kind == "shots" || kind == "speech" || kind == "screen_text") return rows == track.segments.size();
  if (kind == "frame_vectors" || kind == "text_vectors") return rows == track.vectors.size();
  if (kind == "plan") return rows == track.moments.size();
  if (kind == "captions") return rows == track.captions.size();
  return kind == "images" && rows == track.images.size();
}

void check(const PortableTrack& track) {
  require(has_only_rows_of_its_kind(track), "a track is of no known kind");
  require(is_time(track.state.until), "a time is out of range");
  require(track.state.origin.empty() || track.kind == "speech", "a track that is not speech has an origin");
  for (const TimeSpan& span : track.damage) check(span);
  for (const Segment& segment : track.segments) check(TimeSpan{segment.start, segment.end});
  for (const store::Moment& moment : track.moments) {
    check(moment.span);
    check_frames(moment.frames);
  }
  for (const PortableTrack::Caption& caption : track.captions) check_frames(caption.frames);
  for (const auto& [key, numbers] : track.vectors) {
    require(!numbers.empty() && numbers.size() == track.vectors.front().second.size(), "its vectors differ in length");
    require(std::ranges::all_of(numbers, [](float number) { return std::abs(number) <= 1.001F; }),
            "a vector is not of unit length");
  }
  for (const PortableTrack::Image& image : track.images) {
    require(is_time(image.time) && !image.bytes.empty(), "an image is empty, or its time is out of range");
  }
}

}  // namespace

void check_soundness(const store::PortableTimeline& timeline) {
  const std::string& hash = timeline.hash;
  require(hash.size() == fingerprint("").size() && hash.find_first_not_of("0123456789abcdef") == hash.npos,
          "its content's hash is not valid");
  check_path(timeline.path);
  for (const store::PortableTimeline::File& file : timeline.files) check_path(file.path);
  check(timeline.description);
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const PortableTrack& track : timeline.tracks) {
    require(seen.emplace(track.kind, track.recipe).second, "a track comes twice");
    check(track);
  }
}

}  // namespace vidask::timeline
