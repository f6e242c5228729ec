#include "timeline/screen_text.h"

namespace vidask::timeline {

ScreenText screen_text_of(const Context& context, const Video& video) {
  if (!context.settings.screen_text || !video.picture_end) return {};
  return {context.store.segments(context.store.track(video.stored, store::Track::Kind::screen_text, ""))};
}

}  // namespace vidask::timeline
