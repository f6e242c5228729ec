#include "media/clip_writer.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/error.h"
#include "media/audio_reader.h"
#include "media/encoding.h"
#include "media/frame_converter.h"
#include "media/video_reader.h"

namespace vidask::media {
namespace {

constexpr SoundFormat clip_sound{48'000, 2};
constexpr int ticks_per_second = 90'000;
constexpr const char* in_fragments = "frag_keyframe+empty_moov+default_base_moof";

class Mp4File {
 public:
  explicit Mp4File(const fs::path& path) : name_(path.string()) {
    AVFormatContext* format = nullptr;
    check_encoding(avformat_alloc_output_context2(&format, nullptr, "mp4", nullptr));
    format_.reset(format);
    // Moving the index to the front opens the file again by this name.
    format->url = av_strdup(("file:" + name_).c_str());
    format->flags |= AVFMT_FLAG_BITEXACT;
    check(avio_open(&format->pb, format->url, AVIO_FLAG_WRITE));
    file_.reset(format->pb);
  }

  // Opens the encoder, and gives the number of its stream.
  int add_stream(AVCodecContext& encoder) {
    encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_FRAME_DURATION;
    encoder.thread_count = 1;
    check_encoding(avcodec_open2(&encoder, nullptr, nullptr));
    AVStream* stream = avformat_new_stream(format_.get(), nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    stream->time_base = encoder.time_base;
    check_encoding(avcodec_parameters_from_context(stream->codecpar, &encoder));
    return stream->index;
  }

  void start(const char* layout) {
    AVDictionary* options = nullptr;
    av_dict_set(&options, "movflags", layout, 0);
    const int status = avformat_write_header(format_.get(), &options);
    av_dict_free(&options);
    check(status);
  }

  // A null frame ends the stream.
  void write(int stream, AVCodecContext& encoder, const AVFrame* frame) {
    check_encoding(avcodec_send_frame(&encoder, frame));
    const Owned<AVPacket> packet = own(av_packet_alloc());
    for (int status = 0;
         (status = avcodec_receive_packet(&encoder, packet.get())) != AVERROR(EAGAIN) && status != AVERROR_EOF;) {
      check_encoding(status);
      packet->stream_index = stream;
      av_packet_rescale_ts(packet.get(), encoder.time_base, format_->streams[stream]->time_base);
      check(av_interleaved_write_frame(format_.get(), packet.get()));
    }
  }

  void finish() { check(av_write_trailer(format_.get())); }

 private:
  void check(int status) const {
    if (status < 0) fail(ErrorCode::io, "cannot write {}: {}", name_, error_text(status));
  }

  std::string name_;
  Owned<AVIOContext> file_;
  std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> format_{nullptr, avformat_free_context};
};

Owned<AVCodecContext> make_encoder(const char* name) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr) fail(ErrorCode::unsupported, "clips need FFmpeg's {} encoder, which this build lacks", name);
  return own(avcodec_alloc_context3(codec));
}

class SoundStream {
 public:
  SoundStream(const fs::path& source, TimeSpan span, Mp4File& file, const Observer& observer)
      : reader_(source, span.start, observer, clip_sound), file_(file), length_(samples_in(span.length())) {
    encoder_->sample_fmt = AV_SAMPLE_FMT_FLTP;
    encoder_->sample_rate = clip_sound.rate;
    encoder_->time_base = {1, clip_sound.rate};
    encoder_->bit_rate = 160'000;
    av_channel_layout_default(&encoder_->ch_layout, clip_sound.channels);
    stream_ = file.add_stream(*encoder_);
  }

  void write_until(double seconds) {
    while (written_ < std::min(samples_in(seconds), length_)) {
      const Owned<AVFrame> frame = own(av_frame_alloc());
      frame->format = encoder_->sample_fmt;
      frame->nb_samples = static_cast<int>(std::min<std::int64_t>(encoder_->frame_size, length_ - written_));
      frame->pts = written_;
      frame->duration = frame->nb_samples;
      check_encoding(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout));
      check_encoding(av_frame_get_buffer(frame.get(), 0));
      // What is past the end of the sound stays silent.
      std::vector<float> samples(std::size_t{clip_sound.channels} * frame->nb_samples);
      reader_.read(samples);
      for (std::size_t i = 0; i < samples.size(); ++i) {
        reinterpret_cast<float*>(frame->data[i % clip_sound.channels])[i / clip_sound.channels] = samples[i];
      }
      file_.write(stream_, *encoder_, frame.get());
      written_ += frame->nb_samples;
    }
  }

  void finish() {
    write_until(max_duration);
    file_.write(stream_, *encoder_, nullptr);
  }

 private:
  static std::int64_t samples_in(double seconds) { return std::llround(seconds * clip_sound.rate); }

  AudioReader reader_;
  Mp4File& file_;
  Owned<AVCodecContext> encoder_ = make_encoder("aac");
  int stream_ = 0;
  std::int64_t length_;
  std::int64_t written_ = 0;
};

ImageFit clip_fit(const VideoInfo& video, double lines, ImageFit::Filter filter) {
  const auto [shorter, longer] = std::minmax(video.width, video.height);
  const double scale = std::min({1.0, lines * 16 / 9 / longer, lines / shorter});
  // H.264 needs even sides, and OpenH264 a whole block.
  const auto side = [&](int length) { return std::max(16, 2 * static_cast<int>(std::lround(length * scale / 2))); };
  return {.width = side(video.width), .height = side(video.height), .filter = filter};
}

class PictureStream {
 public:
  PictureStream(const VideoInfo& video, const ImageFit& fit, TimeSpan span, Mp4File& file)
      : converter_(fit), span_(span), file_(file) {
    constexpr double bits_per_pixel = 0.2;
    const double rate = std::clamp(video.frame_rate, 10.0, 60.0);
    encoder_->width = fit.width;
    encoder_->height = fit.height;
    encoder_->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder_->color_range = AVCOL_RANGE_MPEG;
    encoder_->colorspace = AVCOL_SPC_BT709;
    encoder_->color_primaries = AVCOL_PRI_BT709;
    encoder_->color_trc = AVCOL_TRC_BT709;
    encoder_->time_base = {1, ticks_per_second};
    encoder_->framerate = av_d2q(rate, 1001);
    encoder_->bit_rate = std::llround(bits_per_pixel * rate * encoder_->width * encoder_->height);
    encoder_->qmin = 18;
    encoder_->qmax = 28;
    stream_ = file.add_stream(*encoder_);
  }

  // It stays on screen from the end of the frame before, which covers a stretch that was lost to damage.
  void write(const Frame& source, double until) {
    const std::int64_t end = std::llround((std::min(until, span_.end) - span_.start) * ticks_per_second);
    if (end <= written_) return;
    const Owned<AVFrame> frame = yuv_frame(converter_.convert(source), encoder_->color_range, encoder_->colorspace);
    frame->pts = written_;
    frame->duration = end - written_;
    file_.write(stream_, *encoder_, frame.get());
    written_ = end;
  }

  double end() const { return span_.start + static_cast<double>(written_) / ticks_per_second; }
  void finish() { file_.write(stream_, *encoder_, nullptr); }

 private:
  FrameConverter converter_;
  TimeSpan span_;
  Mp4File& file_;
  Owned<AVCodecContext> encoder_ = make_encoder("libopenh264");
  int stream_ = 0;
  std::int64_t written_ = 0;
};

}  // namespace

void write_clip(const fs::path& source, const MediaInfo& info, TimeSpan span, const fs::path& target, int threads,
                const Observer& observer) {
  std::optional<VideoReader> reader;
  std::optional<Sample> sample;
  if (info.video && span.start < info.video->end) {
    sample = reader.emplace(source, EveryFrame{span.start}, threads, observer).next();
  }
  if (span.start >= info.duration || (!sample && !info.has_audio)) {
    fail(ErrorCode::bad_input, "{} has nothing to play at {:.2f} s", source.string(), span.start);
  }
  span.end = std::min(span.end, info.duration);

  Mp4File file(target);
  std::optional<PictureStream> picture;
  std::optional<SoundStream> sound;
  if (sample && info.video)
    picture.emplace(*info.video, clip_fit(*info.video, 1080, ImageFit::Filter::lanczos), span, file);
  if (info.has_audio) sound.emplace(source, span, file, observer);
  file.start("faststart");
  while (picture && reader && sample) {
    observer.throw_if_cancelled();
    picture->write(sample->frame, sample->frame.end());
    if (sound) sound->write_until(sample->frame.end() - span.start);
    sample = sample->frame.end() < span.end - time_tolerance ? reader->next() : std::nullopt;
  }
  if (picture) picture->finish();
  if (sound) sound->finish();
  file.finish();
}

void write_picture_piece(const fs::path& source, const VideoInfo& video, TimeSpan span, const fs::path& target,
                         const Observer& observer) {
  // A cut file or a damaged stretch may have no frame for a long way.
  std::optional<VideoReader> reader;
  std::optional<Sample> sample;
  const double start = std::min(span.start, video.end - 0.01);
  for (int back = 0; !sample && back <= 2 * start + 1; back = 2 * back + 1) {
    sample = reader.emplace(source, EveryFrame{std::max(0.0, start - back)}, 2, observer).next();
  }
  if (!reader || !sample) fail(ErrorCode::bad_input, "{} has no picture to play", source.string());

  Mp4File file(target);
  PictureStream picture(video, clip_fit(video, 720, ImageFit::Filter::area), span, file);
  file.start(in_fragments);
  while (sample) {
    observer.throw_if_cancelled();
    std::optional<Sample> next = sample->frame.end() < span.end - time_tolerance ? reader->next() : std::nullopt;
    // Leaving out every other frame of 50 or 60 a second helps to keep ahead of the player.
    if (!next || sample->frame.end() - picture.end() > 1.0 / 40)
      picture.write(sample->frame, next ? sample->frame.end() : span.end);
    sample = std::move(next);
  }
  picture.finish();
  file.finish();
}

void write_sound_piece(const fs::path& source, TimeSpan span, const fs::path& target, const Observer& observer) {
  Mp4File file(target);
  SoundStream sound(source, span, file, observer);
  file.start(in_fragments);
  sound.finish();
  file.finish();
}

}  // namespace vidask::media
