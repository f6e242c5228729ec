#include "curate/signature.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <sstream>

#include "media/frame_stream.h"
#include "media/thumbnail.h"

namespace vidask::curate {
namespace {

using media::Thumbnail;
using Plane = Thumbnail::Plane;

constexpr int waves = 8;                       // On each axis, so a hash has 64 bits.
constexpr std::size_t frames_for_bars = 2400;  // The first five minutes.
constexpr int black = 16;

// Whether `middle` is `before`, or a blend of it with `after`, in all but a few cells.
bool is_still(const Plane& before, const Plane& middle, const Plane& after) {
  double along = 0;
  double length = 1;
  for (std::size_t i = 0; i < middle.size(); ++i) {
    along += (middle[i] - before[i]) * (after[i] - middle[i]);
    length += (after[i] - middle[i]) * (after[i] - middle[i]);
  }
  int moved = 0;
  for (std::size_t i = 0; i < middle.size(); ++i) {
    moved += std::abs(middle[i] - before[i] - along / length * (after[i] - middle[i])) > 10 ? 1 : 0;
  }
  return moved <= 4;
}

// The rows or the columns that hold picture, and a cosine of each frequency over them.
struct Axis {
  // `peaks` has the most light that each line ever held.
  explicit Axis(const std::vector<int>& peaks) : end(static_cast<int>(peaks.size())) {
    while (end - first > 2 * waves && peaks[first] < black + 18) ++first;
    while (end - first > 2 * waves && peaks[end - 1] < black + 18) --end;
    // A bar may end inside a line, which is then darker than the next.
    const auto lit_share = [&](int line, int next) {
      return std::clamp((peaks[line] - black) / std::max(1.0, 1.0 * peaks[next] - black), 0.0, 1.0);
    };
    const double from = first == 0 ? 0 : first + 1 - lit_share(first, first + 1);
    const double to = end == std::ssize(peaks) ? end : end - 1 + lit_share(end - 1, end - 2);
    for (int wave = 0; wave < waves; ++wave) {
      for (int line = first; line < end; ++line) {
        cosines[wave].push_back(std::cos(std::numbers::pi * (wave + 1) * (line + 0.5 - from) / (to - from)));
      }
    }
  }

  int first = 0;
  int end;
  std::array<std::vector<float>, waves> cosines;
};

// A perceptual hash: which of the slow waves of a cosine transform are above their median.
class Hasher {
 public:
  static Hasher within_bars_of(const std::vector<Plane>& frames) {
    std::vector<int> rows(Thumbnail::height);
    std::vector<int> columns(Thumbnail::width);
    for (const Plane& frame : frames) {
      for (std::size_t i = 0; i < frame.size(); ++i) {
        for (int* peak : {&rows[i / Thumbnail::width], &columns[i % Thumbnail::width]}) {
          *peak = std::max<int>(*peak, frame[i]);
        }
      }
    }
    return {Axis(rows), Axis(columns)};
  }

  std::uint64_t operator()(const Plane& frame) const {
    std::array<float, std::size_t{waves} * waves> strengths{};
    for (int y = rows.first; y < rows.end; ++y) {
      const std::uint8_t* row = &frame[y * Thumbnail::width + columns.first];
      for (int across = 0; across < waves; ++across) {
        float sum = 0;
        for (const std::uint8_t* cell = row; const float cosine : columns.cosines[across]) {
          sum += cosine * static_cast<float>(*cell++ - black);
        }
        for (int down = 0; down < waves; ++down)
          strengths[down * waves + across] += sum * rows.cosines[down][y - rows.first];
      }
    }
    auto sorted = strengths;
    std::ranges::sort(sorted);
    const auto cells = static_cast<float>((rows.end - rows.first) * (columns.end - columns.first));
    if (sorted.back() - sorted.front() < cells / 4) return Signature::blank;
    std::uint64_t hash = 0;
    for (const float strength : strengths) hash = hash << 1 | (strength >= sorted[sorted.size() / 2] ? 1 : 0);
    return hash;
  }

  Axis rows;
  Axis columns;
};

Signature compute(const timeline::Context& context, const timeline::Video& video) {
  media::FrameStream<Plane> stream(
      video.path, media::AtRate{Signature::rate}, context.models.pool(),
      [](const media::Sample& sample) { return media::make_thumbnail(sample.frame).y; }, context.observer, 64);
  std::vector<Plane> opening;
  while (opening.size() < frames_for_bars) {
    const std::optional<Plane> frame = stream.next();
    if (!frame) break;
    opening.push_back(*frame);
  }
  const Hasher hasher = Hasher::within_bars_of(opening);

  Signature signature;
  std::deque<Plane> half_second;
  int still = 0;
  int judged = 0;
  const auto add = [&](const Plane& frame) {
    signature.hashes.push_back(hasher(frame));
    half_second.push_back(frame);
    if (half_second.size() <= Signature::rate / 2) return;
    ++judged;
    still += is_still(half_second.front(), half_second[half_second.size() / 2], frame) ? 1 : 0;
    half_second.pop_front();
  };
  std::ranges::for_each(opening, add);
  if (opening.size() == frames_for_bars) {
    while (const std::optional<Plane> frame = stream.next()) add(*frame);
  }
  signature.still_share = 1.0 * still / std::max(judged, 1);
  return signature;
}

}  // namespace

Signature signature_of(const timeline::Context& context, const timeline::Video& video) {
  const std::string key = "signature 1 " + video.stored.hash;
  std::stringstream text;
  text.imbue(std::locale::classic());
  Signature signature;
  if (const std::optional<std::string> stored = context.store.reply(key)) {
    text.str(*stored);
    text >> signature.still_share >> std::hex;
    for (std::uint64_t hash = 0; text >> hash;) signature.hashes.push_back(hash);
    return signature;
  }
  signature = compute(context, video);
  text.precision(17);
  text << signature.still_share << std::hex;
  for (const std::uint64_t hash : signature.hashes) text << ' ' << hash;
  context.store.add_reply(key, video.stored.hash, text.str());
  return signature;
}

}  // namespace vidask::curate
