#include "timeline/video.h"

#include <sstream>

#include "base/formatted.h"
#include "base/listing.h"
#include "media/probe.h"

namespace vidask::timeline {
namespace {

store::Description describe(const media::MediaInfo& info) {
  const media::VideoInfo picture = info.video.value_or(media::VideoInfo{});
  return {info.duration, formatted("{:d} {} {} {:d} {}", info.video.has_value(), picture.end,
                                   picture.width * picture.height, info.has_audio, info.audio_language)};
}

}  // namespace

bool Video::take(const store::Description& description) {
  duration = description.duration;
  std::istringstream streams(description.streams);
  streams.imbue(std::locale::classic());
  bool has_picture = false;
  double end = 0;
  if (!(streams >> has_picture >> end >> frame_pixels)) return false;
  if (has_picture) picture_end = end;
  streams >> has_audio >> audio_language;
  return has_picture || end == 0;
}

Video open_video(const Context& context, const fs::path& path) {
  Video video{path, context.store.identify(
                        path, [&] { return describe(media::probe(path, context.observer)); }, context.observer)};
  video.take(video.stored.description);
  return video;
}

void Flaws::add(const Flaws& more) {
  spans.insert(spans.end(), more.spans.begin(), more.spans.end());
  if (more.any()) extend(description, "; ", more.description);
}

}  // namespace vidask::timeline
