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

// Each writes fragmented MP4 with one track that fills `span`, for a browser to join with others. The picture fits
// 1280x720 or 720x1280, and its last frame is held once it ends. The sound comes sound_delay late.
void write_picture_piece(const fs::path& source, const VideoInfo& video, TimeSpan span, const fs::path& target,
                         const Observer& observer);
void write_sound_piece(const fs::path& source, TimeSpan span, const fs::path& target, const Observer& observer);

// In seconds: the frame that an AAC encoder puts first.
inline constexpr double sound_delay = 1024.0 / 48'000;

}  // namespace vidask::media
