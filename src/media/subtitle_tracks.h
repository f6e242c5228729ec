#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace vidask::media {

struct SubtitleTrack {
  fs::path file;              // The subtitle file, or the video that holds the track.
  std::optional<int> stream;  // The stream's index in the video; nothing for a subtitle file.
  std::string language;       // A code such as "en", or empty when unknown.
  bool forced = false;        // Only signs and foreign lines, so no transcript.
  bool is_text = true;        // False for pictures of text, as on DVDs, which cannot be read.

  // Such as "film.pt.vtt (pt)" or "stream 3 of film.mkv (en, forced)".
  std::string describe() const;
  bool operator==(const SubtitleTrack&) const = default;
};

bool has_subtitle_extension(const fs::path& path);

// The files beside the video (film.srt, film.en.vtt, FILM.ASS) in order of name. Does not open the video.
std::vector<SubtitleTrack> find_subtitle_files(const fs::path& video);
// Those files, then the tracks inside the video.
std::vector<SubtitleTrack> find_subtitle_tracks(const fs::path& video);

// The track that can stand in for a transcript: one in the spoken language, or failing that one of no stated language.
// When `spoken_language` is empty, the tracks must agree on a language, since any of them could be a translation.
std::optional<SubtitleTrack> transcript_track(std::span<const SubtitleTrack> tracks, std::string_view spoken_language);

// The track that a user names: by language, by its place in `tracks` counting from 1, or by a subtitle file's path.
// Throws an error that lists the tracks when there is no such track.
SubtitleTrack chosen_track(std::span<const SubtitleTrack> tracks, std::string_view choice);

}  // namespace vidask::media
