#include "media/ffmpeg.h"

#include <array>
#include <mutex>

namespace vidask::media {
namespace {

thread_local const void* watched_context = nullptr;
thread_local bool watched_complained = false;

void note_complaint(void* context, int level, const char*, va_list) {
  constexpr int level_mask = 0xff;  // The higher bits may hold a colour.
  if (context != nullptr && context == watched_context && (level & level_mask) <= AV_LOG_ERROR) {
    watched_complained = true;
  }
}

}  // namespace

std::string error_text(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void silence_ffmpeg() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, note_complaint);
}

int read_packet(AVFormatContext& format, AVPacket& packet, bool& complained) {
  watched_context = &format;
  watched_complained = false;
  const int status = av_read_frame(&format, &packet);
  watched_context = nullptr;
  complained |= watched_complained;
  return status;
}

}  // namespace vidask::media
