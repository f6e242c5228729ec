#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/files.h"
#include "media/ffmpeg.h"
#include "vidask/observer.h"

namespace vidask::media {

// An open media file. FFmpeg is handed this one file and can open nothing else.
class Container {
 public:
  explicit Container(const fs::path& path, Observer observer = {});
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;

  const std::string& name() const { return name_; }
  const Observer& observer() const { return observer_; }
  AVFormatContext& format() const { return *format_; }
  std::span<AVStream* const> streams() const { return {format_->streams, format_->nb_streams}; }

  // The best stream of each kind, or null.
  AVStream* video() const { return video_; }
  AVStream* audio() const { return audio_; }

  double seconds(const AVStream& stream, std::int64_t timestamp) const;
  std::int64_t timestamp(const AVStream& stream, double seconds) const;

  // Broadcast formats, whose clock may be reset anywhere: a time is known only by reading up to it.
  bool clock_may_jump() const { return (format_->iformat->flags & AVFMT_TS_DISCONT) != 0; }
  // What the header says, unless that is only a guess.
  std::optional<double> declared_end() const;
  std::optional<double> declared_end(const AVStream& stream) const;

  Owned<AVCodecContext> open_decoder(const AVStream& stream, int threads = 1) const;

 private:
  void open(const fs::path& path);
  AVStream* best_stream(AVMediaType type, const AVStream* related) const;
  bool declares_lengths() const;

  std::string name_;
  Observer observer_;
  Owned<AVIOContext> file_;
  Owned<AVFormatContext> format_;
  AVStream* video_ = nullptr;
  AVStream* audio_ = nullptr;
  double origin_ = 0;
};

// A code such as "en", or empty when the file does not say.
std::string language_of(const AVStream& stream);

}  // namespace vidask::media
