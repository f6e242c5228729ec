#include "media/frame_times.h"

#include <algorithm>

#include "media/packet_reader.h"
#include "media/video_reader.h"

namespace vidask::media {
namespace {

// Empty unless each packet stands for one frame: a recording may start between keyframes, or give some no time.
std::vector<double> packet_times(const fs::path& path, const Observer& observer) {
  Container container(path, observer);
  if (container.video() == nullptr) return {};
  PacketReader packets(container, *container.video());
  std::vector<double> times;
  for (bool is_first = true; const std::optional<Packet> packet = packets.next(); is_first = false) {
    if (is_first && !packet->is_key()) return {};
    if (!packet->is_hidden()) times.push_back(packet->time);
  }
  std::ranges::sort(times);
  if (std::ranges::adjacent_find(times) != times.end()) return {};
  return times;
}

}  // namespace

std::vector<double> frame_times(const fs::path& path, const Observer& observer) {
  std::vector<double> times = packet_times(path, observer);
  if (!times.empty()) return times;
  VideoReader reader(path, EveryFrame{}, 1, observer);
  while (const std::optional<Sample> sample = reader.next()) times.push_back(sample->frame.time());
  return times;
}

}  // namespace vidask::media
