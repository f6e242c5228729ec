#include "timeline/text/blobs.h"

#include <cstring>

namespace vidask::timeline {
namespace {

constexpr int cell = 4;
constexpr int least_contrast = 40;

// For each cell, the level that `pick` prefers in it and in the cells around it.
template <class Pick>
Grey extremes(const Grey& picture, Pick pick) {
  const int columns = picture.width / cell;
  Grey own(columns, picture.height / cell);
  std::vector<std::uint8_t> line(picture.width);
  for (int y = 0; y < own.height; ++y) {
    std::copy_n(picture.row(y * cell), line.size(), line.begin());
    for (int i = 1; i < cell; ++i)
      std::transform(line.begin(), line.end(), picture.row(y * cell + i), line.begin(), pick);
    const std::uint8_t* levels = line.data();
    std::uint8_t* out = own.row(y);
    for (int x = 0; x < columns; ++x, levels += cell)
      out[x] = pick(pick(levels[0], levels[1]), pick(levels[2], levels[3]));
  }
  Grey near(columns, own.height);
  for (int y = 0; y < own.height; ++y) {
    std::transform(own.row(y), own.row(y) + columns, own.row(std::max(y - 1, 0)), line.begin(), pick);
    std::transform(line.data(), line.data() + columns, own.row(std::min(y + 1, own.height - 1)), line.begin(), pick);
    std::uint8_t* out = near.row(y);
    std::transform(line.data(), line.data() + columns - 1, line.data() + 1, out, pick);
    out[columns - 1] = line[columns - 1];
    std::transform(out + 1, out + columns, line.data(), out + 1, pick);
  }
  return near;
}

// For each cell, the level that a light pixel is above.
Grey thresholds(const Grey& picture) {
  Grey result = extremes(picture, [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
  const Grey darkest = extremes(picture, [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
  std::ranges::transform(result.levels, darkest.levels, result.levels.begin(), [](int high, int low) {
    return high - low < least_contrast ? 255 : low + (high - low) * 9 / 16;
  });
  return result;
}

// Joins runs of pixels into blobs, row by row.
class Joiner {
 public:
  void add(const Blob& run) {
    const int index = static_cast<int>(blobs_.size());
    blobs_.push_back(run);
    parents_.push_back(index);
    row_.push_back({run.box.left, run.box.right, index});
    while (passed_ < above_.size() && above_[passed_].right < run.box.left) ++passed_;
    for (std::size_t i = passed_; i < above_.size() && above_[i].left <= run.box.right; ++i)
      join(above_[i].blob, index);
  }

  void end_row() {
    above_.swap(row_);
    row_.clear();
    passed_ = 0;
  }

  std::vector<Blob> finish() {
    std::erase_if(blobs_, [](const Blob& blob) { return blob.area == 0; });
    return std::move(blobs_);
  }

 private:
  struct Run {
    int left, right, blob;
  };

  int root(int index) {
    while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
    return index;
  }

  void join(int first, int second) {
    first = root(first);
    second = root(second);
    if (first == second) return;
    Blob& kept = blobs_[first];
    Blob& gone = blobs_[second];
    kept = {kept.box.joined(gone.box), kept.area + gone.area, kept.runs + gone.runs, std::max(kept.peak, gone.peak)};
    gone.area = 0;
    parents_[second] = first;
  }

  std::vector<Blob> blobs_;
  std::vector<int> parents_;
  std::vector<Run> above_;
  std::vector<Run> row_;
  std::size_t passed_ = 0;
};

}  // namespace

std::vector<Blob> find_light_blobs(const Grey& picture) {
  if (picture.width < cell || picture.height < cell) return {};
  const Grey cells = thresholds(picture);
  const int width = cells.width * cell;
  std::vector<std::uint8_t> limits(width);
  std::vector<std::uint8_t> light(width + 1);  // The last is never set, and ends a run.
  Joiner joiner;
  for (int y = 0; y < cells.height * cell; ++y) {
    for (int x = 0; y % cell == 0 && x < cells.width; ++x) std::fill_n(&limits[x * cell], cell, cells.row(y / cell)[x]);
    const std::uint8_t* levels = picture.row(y);
    std::transform(levels, levels + width, limits.begin(), light.begin(), std::greater());
    for (int x = 0; const void* found = std::memchr(&light[x], 1, width - x);) {
      const int left = static_cast<int>(static_cast<const std::uint8_t*>(found) - light.data());
      int peak = 0;
      for (x = left; light[x] != 0; ++x) peak = std::max<int>(peak, levels[x]);
      joiner.add({{left, y, x, y + 1}, x - left, 1, peak});
    }
    joiner.end_row();
  }
  return joiner.finish();
}

}  // namespace vidask::timeline
