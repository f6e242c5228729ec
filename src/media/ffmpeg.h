#pragma once

// For the media layer's own sources.

#include <memory>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

namespace vidask::media {

struct FfmpegDeleter {
  void operator()(AVIOContext* io) const { avio_close(io); }
  void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(SwsContext* scaler) const { sws_free_context(&scaler); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
};

template <class T>
using Owned = std::unique_ptr<T, FfmpegDeleter>;

// Takes what one of FFmpeg's allocating functions returned.
template <class T>
Owned<T> own(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Owned<T>(allocated);
}

// Times closer than this are the same time.
inline constexpr double time_tolerance = 1e-6;

std::string error_text(int status);

// Keeps FFmpeg's messages off the terminal from now on.
void silence_ffmpeg();

// av_read_frame. Some demuxers step over damage and only log it, so `complained` is set if this one logged an error.
int read_packet(AVFormatContext& format, AVPacket& packet, bool& complained);

}  // namespace vidask::media
