#pragma once

#include "base/files.h"
#include "media/probe.h"
#include "vidask/types.h"

namespace vidask::media {

// Writes `span` of `source`, which `info` describes, to `target` as MP4 with H.264 and stereo AAC, whatever the
// target's name. It is encoded afresh, since a copy of the packets could start only at a keyframe. The picture is
// upright and fits 1920x1080 or 1080x1920. The same call gives the same bytes.
void write_clip(const fs::path& source, const MediaInfo& info, TimeSpan span, const fs::path& target, int threads,
                const Observer& observer);

}  // namespace vidask::media
