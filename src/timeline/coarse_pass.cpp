#include "timeline/coarse_pass.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "timeline/caption_work.h"
#include "timeline/captioner.h"

namespace vidask::timeline {
namespace {

// Seconds of one core with the default models, from docs/performance.md, rounded up.
constexpr double caption_cost = 0.5;
constexpr double listening_cost = 0.015;  // For a second of sound, like the next three for a second of picture.
constexpr double picture_cost = 0.26;
constexpr double reading_cost = 0.025;
constexpr double pixel_cost = 5e-8;
constexpr double slow_seconds = 80;

// The shares of the minute. The rest is for the answer.
constexpr double survey_seconds = 16;
constexpr double reading_seconds = 4;
constexpr double listening_seconds = 13.5;
// By the clock, for a machine or a model that is slower than the costs say.
constexpr double survey_deadline = 22;
constexpr double listening_deadline = 33;
constexpr double closer_deadline = 42;

// Each round fills the gaps of those before it, so the frames are evenly spread wherever the survey stops.
constexpr auto rounds = std::to_array<Glances>({{16, 0.375}, {16, 0.875}, {32, 0.25}, {64, 0}, {128, 0.5}});
// Sound is heard in blocks of a fixed grid, which questions share.
constexpr double block_seconds = 180;

std::vector<TimeSpan> joined(std::vector<TimeSpan> spans) {
  std::ranges::sort(spans, {}, &TimeSpan::start);
  std::vector<TimeSpan> result;
  for (const TimeSpan& span : spans) {
    if (result.empty() || span.start > result.back().end) result.push_back(span);
    result.back().end = std::max(result.back().end, span.end);
  }
  return result;
}

void merge(std::vector<Segment>& segments, const std::vector<Segment>& more) {
  segments.insert(segments.end(), more.begin(), more.end());
  std::ranges::stable_sort(segments, {}, &Segment::start);
}

bool holds(const std::vector<TimeSpan>& spans, double time) {
  return std::ranges::any_of(spans, [&](const TimeSpan& span) { return span.start <= time && time < span.end; });
}

double seconds_to_caption(const Context& context, const Video& video, const Range& range) {
  if (!video.picture_end) return 0;
  const Backlog backlog = backlog_of(context, video, {range});
  return backlog.captions * caption_cost + backlog.seconds * (picture_cost + video.frame_pixels * pixel_cost);
}

double seconds_to_read(const Context& context, const Video& video, const Range& range) {
  return seconds_unread(context, video, range) * (reading_cost + video.frame_pixels * pixel_cost);
}

}  // namespace

bool is_slow_to_index(const Context& context, const Video& video) {
  const SamplingSettings& sampling = context.settings.sampling;
  if (sampling.method != SamplingSettings::Method::adaptive || sampling.budget > 0) return false;
  const Range range = range_of(context.settings, video);
  const double limit = slow_seconds * context.models.pool().size();
  const double looking = seconds_to_caption(context, video, range) + seconds_to_read(context, video, range);
  const auto is_slow_with = [&](double unheard) { return looking + unheard * listening_cost > limit; };
  return is_slow_with(0) || (is_slow_with(range.clip({0, video.duration}).length()) &&
                             is_slow_with(seconds_unheard(context, video, range)));
}

CoarsePass::CoarsePass(const Context& context, Video video)
    : context_(context), range_(range_of(context.settings, video)), line_{std::move(video)} {
  if (line_.video.picture_end) survey_picture();
  survey_sound();
  has_all_text_ = seconds_to_read(context_, line_.video, range_) <= reading_seconds * context_.models.pool().size();
  if (has_all_text_) read(range_);
}

void CoarsePass::survey_picture() {
  const double affordable = survey_seconds * context_.models.pool().size();
  // Only the sound may be what is slow.
  if (seconds_to_caption(context_, line_.video, range_) <= affordable) {
    caption({{Portion{range_}}});
    has_all_captions_ = true;
    return;
  }
  // A download is no part of the minute.
  context_.models.get<models::ChatModel>(context_.settings.models.captioner, context_.observer);
  watch_ = {};
  int taken = 0;
  for (const Glances& round : rounds) {
    // A round takes as long as all those before it.
    if (taken > 0 && (2 * taken * caption_cost > affordable || 2 * watch_.seconds() > survey_deadline)) break;
    caption({{Portion{range_, 0, round}}});
    taken += round.count;
  }
}

void CoarsePass::survey_sound() {
  const double affordable = listening_seconds * context_.models.pool().size() / listening_cost;
  const double unheard = seconds_unheard(context_, line_.video, range_);
  if (unheard == 0) return hear(range_);
  // There are no subtitles to look for again.
  context_.settings.speech.source = SpeechSettings::Source::transcriber;
  if (unheard <= affordable && watch_.seconds() < survey_deadline) return hear(range_);

  // Steps of the golden ratio are well spread wherever they stop.
  constexpr double step = 0.6180339887;
  const double deadline = std::max(listening_deadline, watch_.seconds() + listening_seconds / 3);
  for (int i = 0; i * block_seconds < affordable && watch_.seconds() < deadline; ++i) {
    listen_at(range_.start + span().length() * std::fmod(0.5 + i * step, 1));
  }
}

void CoarsePass::listen_at(double time) {
  if (holds(heard_, time) || (!heard_.empty() && watch_.seconds() > closer_deadline)) return;
  const double start = std::floor(time / block_seconds) * block_seconds;
  const TimeSpan block{start, start + block_seconds};
  if (range_.overlaps(block) && time < line_.video.duration) hear({range_.clip(block), line_.video});
}

void CoarsePass::hear(const Range& range) {
  Speech speech = speech_or_flaw(context_, line_.video, range);
  // Sound that cannot be read is not tried again.
  heard_.push_back(speech.source == Speech::Source::none ? span() : range.clip({0, line_.video.duration}));
  merge(speech.segments, line_.speech.segments);
  speech.flaws.add(line_.speech.flaws);
  line_.speech = std::move(speech);
}

void CoarsePass::read(const Range& range) {
  const ScreenText text = screen_text_of(context_, line_.video, range);
  merge(line_.screen_text.segments, text.segments);
  line_.screen_text.flaws.add(text.flaws);
}

void CoarsePass::look_at(std::span<const TimeSpan> windows, int captions) {
  const std::optional<double> picture_end = line_.video.picture_end;
  if (!picture_end || (!closer_.empty() && watch_.seconds() > closer_deadline)) return;
  std::vector<TimeSpan> wanted;
  for (const TimeSpan& window : windows) {
    // Whole seconds let similar questions share their work.
    const TimeSpan within = range_.clip({std::floor(window.start), std::min(std::ceil(window.end), *picture_end)});
    if (within.length() > 0) wanted.push_back(within);
  }
  wanted = joined(std::move(wanted));

  if (watch_.seconds() > listening_deadline) captions /= 2;
  std::vector<Portion> portions;
  for (const TimeSpan& window : wanted) {
    const int share = std::max(1, captions / static_cast<int>(wanted.size()));
    const bool is_short = window.length() <= short_window_seconds;
    if (!has_all_captions_) portions.push_back({{window, line_.video}, is_short ? share : 0, {is_short ? 0 : share}});
    const bool reads = is_short && !has_all_text_ && watch_.seconds() < closer_deadline;
    if (reads) read({window, line_.video});
    if (reads || !has_all_captions_) closer_.push_back(window);
  }
  caption(portions);
}

void CoarsePass::caption(std::span<const Portion> portions) {
  std::vector<VideoJob> jobs;
  for (const Portion& portion : portions) jobs.push_back({line_.video.path, line_.video, portion});
  caption_all(context_, jobs);

  std::vector<CaptionedMoment>& moments = line_.captions.moments;
  for (const VideoJob& job : jobs) {
    job.throw_if_failed();
    const Captions more = stored_captions(context_, line_.video, *job.portion);
    line_.captions.flaws.add(more.flaws);
    // A moment of an index says more than a glance within it.
    std::erase_if(moments, [&](const CaptionedMoment& old) {
      return std::ranges::any_of(more.moments, [&](const CaptionedMoment& moment) {
        const double seen = old.frames.front();
        return old.frames == moment.frames || (moment.span.start <= seen && seen < moment.span.end);
      });
    });
    moments.insert(moments.end(), more.moments.begin(), more.moments.end());
  }
  std::ranges::sort(moments, {}, [](const CaptionedMoment& moment) { return moment.frames.front(); });
}

TimeSpan CoarsePass::unseen_around(TimeSpan seen) const {
  TimeSpan around = span();
  for (const CaptionedMoment& moment : line_.captions.moments) {
    if (moment.span.end <= seen.start) around.start = std::max(around.start, moment.span.end);
    if (moment.span.start >= seen.end) around.end = std::min(around.end, moment.span.start);
  }
  return around;
}

Covered CoarsePass::covered() const {
  Covered covered{.span = span(),
                  .is_whole = range_.is_whole(),
                  .is_coarse = true,
                  .frames = static_cast<int>(line_.captions.moments.size()),
                  .closer = joined(closer_)};
  if (line_.speech.source != Speech::Source::none) covered.heard = joined(heard_);
  double last = covered.span.start;
  for (const CaptionedMoment& moment : line_.captions.moments) {
    covered.largest_gap = std::max(covered.largest_gap, moment.frames.front() - last);
    last = moment.frames.front();
  }
  covered.largest_gap = std::max(covered.largest_gap, covered.span.end - last);
  return covered;
}

}  // namespace vidask::timeline
