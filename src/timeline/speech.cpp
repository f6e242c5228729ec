#include "timeline/speech.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "formats/hash.h"
#include "media/audio_reader.h"
#include "media/subtitle_reader.h"
#include "store/file_identity.h"
#include "timeline/tracks.h"

namespace vidask::timeline {
namespace {

static_assert(media::audio_sample_rate == models::speech_sample_rate);

using Source = SpeechSettings::Source;

// Changes when a subtitle file that could be chosen is added, edited or taken away.
std::string subtitle_recipe(const SpeechSettings& settings, const Video& video) {
  std::vector<fs::path> files;
  for (const media::SubtitleTrack& track : media::find_subtitle_files(video.path)) files.push_back(track.file);
  if (std::error_code ignored; fs::is_regular_file(settings.subtitle_track, ignored)) {
    files.emplace_back(settings.subtitle_track);
  }
  std::string stamps;
  for (const fs::path& file : files) stamps += file.filename().string() + '/' + store::stamp_of(file) + '/';
  return std::format("subtitles; {}; {}; {}", fingerprint(stamps), settings.language, settings.subtitle_track);
}

// A finished track with no origin records that the video has no subtitles that can stand in for its speech.
Speech from_subtitles(const Context& context, const Video& video) {
  const SpeechSettings& settings = context.settings.speech;
  auto [track, lock] = claim(context, video, store::Track::Kind::speech, subtitle_recipe(settings, video));
  if (!track.finished) {
    const std::vector<media::SubtitleTrack> tracks = media::find_subtitle_tracks(video.path);
    const std::optional<media::SubtitleTrack> chosen =
        settings.subtitle_track.empty()
            ? media::transcript_track(tracks, settings.language.empty() ? video.audio_language : settings.language)
            : media::chosen_track(tracks, settings.subtitle_track);
    std::vector<Segment> cues;
    if (chosen) {
      cues = media::read_subtitles(*chosen, context.observer);
      track.origin = chosen->describe();
      track.language = chosen->language;
    }
    track.finished = true;
    context.store.save(track, cues);
  }
  if (track.origin.empty()) return {};
  return {context.store.segments(track), Speech::Source::subtitles, track.origin, track.language};
}

// Nobody asked for these subtitles, so the sound is used if they are unreadable.
Speech from_subtitles_if_readable(const Context& context, const Video& video) try {
  return from_subtitles(context, video);
} catch (const Error& error) {
  if (error.code() == ErrorCode::cancelled) throw;
  context.observer.warn(std::format("the subtitles of {} are not used: {}", video.path.string(), error.what()));
  return {};
}

template <class Read>
auto reading_sound(const Read& read) try {
  return read();
} catch (const Error& error) {
  if (error.code() == ErrorCode::bad_input || error.code() == ErrorCode::unsupported) throw UnreadableSound(error);
  throw;
}

void transcribe_rest(const Context& context, const Video& video, store::Track& track) {
  const SpeechSettings& settings = context.settings.speech;
  const double from = track.until;
  auto reader = reading_sound([&] { return media::AudioReader(video.path, from, context.observer); });
  auto& transcriber = context.models.get<models::Transcriber>(context.settings.models.transcriber, context.observer);
  DamageNews news;
  Progress progress{"Listening to " + video.path.filename().string(), from, video.duration, Progress::Unit::seconds};

  const auto read = [&](std::span<float> samples) {
    context.observer.throw_if_cancelled();
    const std::size_t count = reading_sound([&] { return reader.read(samples); });
    context.store.add_damage(track, news.take(reader.coverage()));
    progress.done = std::min(progress.total, progress.done + static_cast<double>(count) / media::audio_sample_rate);
    context.observer.report(progress);
    return count;
  };
  transcriber.transcribe(read, {settings.language, settings.detect_voice}, [&](models::Heard heard) {
    for (Segment& segment : heard.segments) {
      segment.start += from;
      segment.end += from;
    }
    track.until = from + heard.until;
    if (track.language.empty()) track.language = heard.language;
    context.store.save(track, heard.segments);
    context.observer.throw_if_cancelled();
  });
  mark_finished(track, reader.coverage());
  context.store.save(track);
}

Speech from_sound(const Context& context, const Video& video) {
  const SpeechSettings& settings = context.settings.speech;
  const std::string& model = context.settings.models.transcriber;
  const std::string recipe =
      std::format("{}; voice detection {}; {}", context.models.identity<models::Transcriber>(model, context.observer),
                  settings.detect_voice, settings.language);
  auto [track, lock] = claim(context, video, store::Track::Kind::speech, recipe);
  if (!track.finished) transcribe_rest(context, video, track);
  return {context.store.segments(track), Speech::Source::transcriber, model, track.language,
          sound_flaws(context, video, track)};
}

}  // namespace

Speech speech_of(const Context& context, const Video& video) {
  const SpeechSettings& settings = context.settings.speech;
  if (settings.source == Source::none) return {};
  if (settings.source == Source::subtitles || !settings.subtitle_track.empty()) {
    Speech speech = from_subtitles(context, video);
    if (speech.source == Speech::Source::none) {
      fail(ErrorCode::not_found, "{} has no subtitles in its spoken language; name a track", video.path.string());
    }
    return speech;
  }
  if (settings.source == Source::automatic) {
    if (Speech speech = from_subtitles_if_readable(context, video); !speech.segments.empty()) return speech;
  }
  return video.has_audio ? from_sound(context, video) : Speech{};
}

}  // namespace vidask::timeline
