#include "media/frame_times.h"

#include <algorithm>

#include "base/error.h"
#include "media/packet_reader.h"

namespace vidask::media {

std::vector<double> frame_times(const fs::path& path, const Observer& observer) {
  Container container(path, observer);
  std::vector<double> times;
  if (container.video() != nullptr) {
    PacketReader packets(container, *container.video());
    while (const std::optional<Packet> packet = packets.next()) {
      if (!packet->is_hidden()) times.push_back(packet->time);
    }
  }
  if (times.empty()) fail(ErrorCode::bad_input, "{} has no picture", container.name());
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

}  // namespace vidask::media
