#include "timeline/text/line_finder.h"

#include <cmath>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "timeline/text/blobs.h"

namespace vidask::timeline {
namespace {

// At one scale. Larger letters are found in the picture halved.
constexpr int least_height = 4;
constexpr int most_height = 32;
constexpr int least_line_height = 6;

constexpr double least_score = -2.5;
constexpr double least_score_to_extend = -5;

struct Chain {
  std::vector<Blob> blobs;
  Box box;
};

bool could_be_letters(const Blob& blob) {
  const Box& box = blob.box;
  if (box.height() < least_height || box.height() > most_height || box.width() > 10 * box.height()) return false;
  // Letters that run together have gaps between their strokes.
  const bool wide = box.width() > 2 * box.height();
  return blob.area * 7 > box.area() && (!wide || blob.runs * 4 > box.width() * 3);
}

bool follows(const Blob& last, const Blob& next) {
  const auto [low, high] = std::minmax({last.box.height(), next.box.height()});
  const int slack = 1 + high / 10;
  const int gap = next.box.left - last.box.right;
  return high <= 2 * low && gap >= -low / 3 && gap * 2 <= high * 3 && std::abs(last.peak - next.peak) < 60 &&
         std::min(std::abs(last.box.top - next.box.top), std::abs(last.box.bottom - next.box.bottom)) <= slack;
}

std::vector<Chain> chain_up(std::vector<Blob> blobs) {
  std::erase_if(blobs, [](const Blob& blob) { return !could_be_letters(blob); });
  std::ranges::sort(blobs, {}, [](const Blob& blob) { return std::tie(blob.box.left, blob.box.top); });
  std::vector<Chain> open;
  std::vector<Chain> closed;
  for (const Blob& blob : blobs) {
    Chain* best = nullptr;
    for (std::size_t i = 0; i < open.size();) {
      Chain& chain = open[i];
      if (blob.box.left - chain.box.right > 2 * chain.box.height()) {
        if (chain.blobs.size() > 1) closed.push_back(chain);
        std::swap(chain, open.back());
        open.pop_back();
        continue;
      }
      ++i;
      if (blob.box.top >= chain.box.bottom || blob.box.bottom <= chain.box.top) continue;
      const std::size_t count = chain.blobs.size();
      const bool fits = follows(chain.blobs.back(), blob) || (count > 1 && follows(chain.blobs[count - 2], blob));
      if (fits && (best == nullptr || count > best->blobs.size())) best = &chain;
    }
    if (best == nullptr) best = &open.emplace_back(Chain{.box = blob.box});
    best->blobs.push_back(blob);
    best->box = best->box.joined(blob.box);
  }
  closed.insert(closed.end(), open.begin(), open.end());
  return closed;
}

template <class Measure>
int median(const std::vector<Blob>& blobs, Measure measure) {
  std::vector<int> values;
  values.reserve(blobs.size());
  for (const Blob& blob : blobs) values.push_back(measure(blob));
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

// The levels just above and below the box, in order.
std::vector<std::uint8_t> levels_around(const Box& rim, const Grey& picture) {
  std::vector<std::uint8_t> levels(picture.row(rim.top) + rim.left, picture.row(rim.top) + rim.right);
  levels.insert(levels.end(), picture.row(rim.bottom - 1) + rim.left, picture.row(rim.bottom - 1) + rim.right);
  std::ranges::sort(levels);
  return levels;
}

double count_above(int level, const Box& box, const Grey& picture) {
  double count = 0;
  for (int y = box.top; y < box.bottom; ++y) {
    count += std::count_if(picture.row(y) + box.left, picture.row(y) + box.right, [&](int own) { return own > level; });
  }
  return count;
}

std::optional<TextLine> as_line(const Chain& chain, const Grey& picture) {
  const auto& [blobs, box] = chain;
  if (blobs.size() < 2 || box.width() * 2 < box.height() * 3 || box.height() < least_line_height) return std::nullopt;
  const int height = median(blobs, [](const Blob& blob) { return blob.box.height(); });
  const int base = median(blobs, [](const Blob& blob) { return blob.box.bottom; });
  const int ink = median(blobs, [](const Blob& blob) { return blob.peak; });
  double strokes = 0;
  double width = 0;
  double width_on_base = 0;
  double area = 0;
  double ink_spread = 0;
  for (const Blob& blob : blobs) {
    strokes += static_cast<double>(blob.runs) / blob.box.height();
    width += blob.box.width();
    if (std::abs(blob.box.bottom - base) <= 1 + height / 16) width_on_base += blob.box.width();
    area += blob.area;
    ink_spread += std::abs(blob.peak - ink) / static_cast<double>(blobs.size());
  }
  if (strokes < 4) return std::nullopt;

  const Box rim = box.grown(2, 2).within(picture.box());
  const std::vector<std::uint8_t> around = levels_around(rim, picture);
  const int ground = around[around.size() / 2];
  const double contrast = ink - ground;
  if (contrast < 30) return std::nullopt;
  const double clutter = std::min((around[around.size() * 9 / 10] - ground) / contrast, 1.0);
  // In text, one level divides the letters from all else.
  const double stray_ink = std::abs(std::log(0.01 + count_above((ink * 9 + ground * 7) / 16, rim, picture) / area));
  // A logistic regression of drawn text against the lines that are found in footage without any.
  const double score = 3.3 * std::log(strokes) + 1.05 * std::log(contrast) + 4.7 * width_on_base / width -
                       5.2 * clutter - 4.8 * stray_ink - 34 * std::min(ink_spread / contrast, 0.3) - 12.5;
  if (score < least_score_to_extend) return std::nullopt;
  return TextLine{
      box, false, ink, ground, static_cast<float>(clutter), static_cast<int>(strokes), static_cast<float>(score)};
}

std::vector<TextLine> lines_at_all_scales(const Grey& picture) {
  std::vector<TextLine> lines;
  Grey smaller;
  const Grey* scaled = &picture;
  for (int scale = 1; std::min(scaled->width, scaled->height) >= 16; scale *= 2) {
    const Grey inverted = scaled->inverted();
    for (const Grey* side : {scaled, &inverted}) {
      for (const Chain& chain : chain_up(find_light_blobs(*side))) {
        std::optional<TextLine> line = as_line(chain, *side);
        if (!line) continue;
        line->light = side == scaled;
        line->box = chain.box.scaled(scale, scale);
        lines.push_back(*line);
      }
    }
    smaller = scaled->halved();
    scaled = &smaller;
  }
  return lines;
}

bool extends(const TextLine& line, const TextLine& other) {
  const Box shared = line.box.within(other.box);
  const int height = std::max(line.box.height(), other.box.height());
  return line.light == other.light && std::abs(line.ink - other.ink) * 4 < line.ink - line.ground &&
         shared.height() * 5 >= height * 3 && -shared.width() * 2 <= height * 3;
}

}  // namespace

std::vector<TextLine> find_text_lines(const Grey& picture) {
  std::vector<TextLine> found = lines_at_all_scales(picture);
  std::ranges::stable_sort(found, std::greater(), &TextLine::score);
  std::vector<TextLine> lines;
  for (auto next = found.begin(); next != found.end() && next->score >= least_score; ++next) {
    TextLine line = *next;
    if (std::ranges::any_of(lines, [&](const TextLine& kept) { return kept.box.overlap(line.box) > 0.5; })) continue;
    // A line that crosses a patch of its own colour is found in pieces.
    for (int width = 0; std::exchange(width, line.box.width()) != line.box.width();) {
      for (const TextLine& other : std::span(next, found.end())) {
        if (!extends(line, other)) continue;
        line.box.left = std::min(line.box.left, other.box.left);
        line.box.right = std::max(line.box.right, other.box.right);
      }
    }
    lines.push_back(line);
  }
  std::erase_if(lines, [&](const TextLine& line) { return line.box.top < 2 || line.box.bottom > picture.height - 4; });
  return lines;
}

}  // namespace vidask::timeline
