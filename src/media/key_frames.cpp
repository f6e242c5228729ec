#include "media/key_frames.h"

#include <optional>

#include "media/packet_reader.h"

namespace vidask::media {

std::vector<double> snap_to_key_frames(const fs::path& path, std::span<const double> times, double reach,
                                       const Observer& observer) {
  std::vector<double> snapped(times.begin(), times.end());
  Container container(path, observer);
  if (container.video() == nullptr) return snapped;
  PacketReader packets(container, *container.video());
  const auto is_usable = [](const Packet& packet) {
    return packet.is_key() && packet.has_exact_time() && !packet.is_hidden();
  };

  std::optional<double> key;
  for (double& time : snapped) {
    const bool sought = packets.can_seek() && packets.seek(time);
    while (sought || packets.end() < time) {
      const std::optional<Packet> packet = packets.next();
      if (packet && is_usable(*packet)) key = packet->time;
      if (!packet || sought) break;
    }
    // An index may hold times of decoding, so the frame may be shown a little later than was asked.
    if (key && *key >= time - reach && *key <= time + reach) time = *key;
  }
  return snapped;
}

}  // namespace vidask::media
