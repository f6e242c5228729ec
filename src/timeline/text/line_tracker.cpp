#include "timeline/text/line_tracker.h"

#include <numeric>
#include <utility>

namespace vidask::timeline {
namespace {

// A chat model misreads small lettering, and invents sentences for a page of it.
constexpr int least_height_for_model = 8;
constexpr int most_unread_in_frame = 4;
// Anything smaller is legible only when it stands still.
constexpr int least_moving_height = 7;
// A page of print has about 50.
constexpr std::size_t most_lines_in_frame = 200;

bool differ(const Grey& before, const Grey& now) {
  constexpr int pixels_of_a_letter = 8;
  return before.levels.size() != now.levels.size() ||
         std::transform_reduce(now.levels.begin(), now.levels.end(), before.levels.begin(), 0, std::plus(),
                               [](int a, int b) { return std::abs(a - b) > 24 ? 1 : 0; }) >= pixels_of_a_letter;
}

}  // namespace

bool LineTracker::is_known(const TextLine& line) const {
  int covered = 0;
  for (const auto& [known, patch, on_screen, steady] : followed_) {
    const bool clearer = known.text.empty() && line.score > known.seen.score + 1;
    if (on_screen && !clearer) covered += patch.box().grown(2, patch.box().height() / 3).within(line.box).area();
  }
  return covered * 10 >= line.box.area() * 8;
}

void LineTracker::admit(ShownLine line) {
  const LinePatch patch(grey_, line.seen);
  const auto earlier = std::ranges::find_if(followed_, [&](const Followed& other) {
    if (other.patch.box().overlap(line.seen.box) < 0.4) return false;
    // Lettering that is animated never matches its patch, and would otherwise be new in each frame.
    if (other.line.text.empty() && !other.steady) return true;
    return (line.text.empty() || other.line.text.empty()) && other.patch.resembles(grey_);
  });
  if (earlier == followed_.end()) return followed_.push_back({std::move(line), patch});

  const TimeSpan span{earlier->line.span.start, line.span.end};
  if (earlier->line.text.empty() && (!line.text.empty() || line.seen.score > earlier->line.seen.score)) {
    earlier->line = std::move(line);
  }
  earlier->line.span = span;
  earlier->patch = patch;
  earlier->on_screen = true;
  earlier->steady = false;
}

std::vector<ShownLine> LineTracker::read_new_lines(TimeSpan span, const Grey& before, const WholeFrame& whole) {
  const auto cut = [&](const Box& box) {
    const Image& image = whole();
    const Box own =
        box.scaled(static_cast<double>(image.width) / grey_.width, static_cast<double>(image.height) / grey_.height);
    return cut_out(image, own.grown(1, 1).within({0, 0, image.width, image.height}));
  };
  std::vector<TextLine> found = find_text_lines(grey_);
  found.resize(std::min(found.size(), most_lines_in_frame));
  std::vector<ShownLine> lines;
  for (const TextLine& line : found) {
    const int height = line.box.height();
    const bool tiny = height < least_moving_height;
    if (is_known(line) || (tiny && (before.levels.empty() || !LinePatch(grey_, line).is_in(before)))) continue;
    lines.push_back({{tiny ? last_time_ : span.start, span.end},
                     line,
                     reader_.read(cut(line.box.grown(height / 2, height / 6)), line)});
  }
  const auto unread =
      std::ranges::count_if(lines, [](const ShownLine& line) { return line.text.empty() && line.seen.score > 0; });
  for (ShownLine& line : lines) {
    const int height = line.seen.box.height();
    if (line.text.empty() && unread <= most_unread_in_frame && height >= least_height_for_model) {
      line.picture = cut(line.seen.box.grown(2 * height, height / 2));
    }
  }
  return lines;
}

void LineTracker::add(TimeSpan span, Grey grey, const WholeFrame& whole) {
  still_frames_ = differ(grey_, grey) ? 0 : still_frames_ + 1;
  for (Followed& known : followed_) {
    known.on_screen = still_frames_ > 0 || known.patch.follow(grey_, grey);
    if (!known.on_screen) continue;
    known.line.span.end = span.end;
    known.steady = true;
  }
  // The first frame that is still shows which tiny lines are.
  if (still_frames_ <= 1) {
    const Grey before = std::exchange(grey_, std::move(grey));
    for (ShownLine& line : read_new_lines(span, before, whole)) admit(std::move(line));
  }
  last_time_ = span.start;

  for (Followed& known : followed_) {
    if (!known.on_screen) ended_.push_back(std::move(known.line));
  }
  std::erase_if(followed_, [](const Followed& known) { return !known.on_screen; });
}

std::vector<ShownLine> LineTracker::take() {
  for (Followed& known : std::exchange(followed_, {})) ended_.push_back(std::move(known.line));
  grey_ = {};
  return std::exchange(ended_, {});
}

}  // namespace vidask::timeline
