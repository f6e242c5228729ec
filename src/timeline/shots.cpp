#include "timeline/shots.h"

#include <algorithm>
#include <optional>

#include "timeline/beat_stream.h"
#include "timeline/shot_track.h"

namespace vidask::timeline {
namespace {

// Joins the parts of each shot, and appends it to the track once the next one opens.
class ShotWriter {
 public:
  ShotWriter(store::Store& store, store::Track& track) : store_(store), track_(track) {}

  void add(TimeSpan part, bool opens_shot) {
    if (part.end <= track_.until) return;
    if (!open_.empty() && opens_shot) {
      track_.until = part.start;
      store_.save(track_, std::exchange(open_, {}));
    }
    if (open_.empty()) open_.push_back({part.start});
    open_.front().end = part.end;
  }

  void finish(const media::Coverage& coverage) {
    mark_finished(track_, coverage);
    store_.save(track_, open_);
  }

 private:
  store::Store& store_;
  store::Track& track_;
  std::vector<Segment> open_;  // None or one.
};

Claim claim_shots(const Context& context, const Video& video) {
  return claim(context, video, store::Track::Kind::shots, planning_version);
}

}  // namespace

void store_shots_of_plan(const Context& context, const Video& video, const store::Track& plan,
                         const media::Coverage& coverage) {
  auto [track, lock] = claim_shots(context, video);
  if (track.finished) return;
  context.store.add_damage(track, context.store.damage(plan));
  ShotWriter writer(context.store, track);
  for (const store::Moment& moment : context.store.moments(plan)) writer.add(moment.span, moment.opens_shot);
  writer.finish(coverage);
}

bool has_shots(const Context& context, const Video& video) {
  return context.store.track(video.stored, store::Track::Kind::shots, planning_version).finished;
}

Shots shots_of(const Context& context, const Video& video) {
  require_picture(video);
  auto [track, lock] = claim_shots(context, video);
  if (!track.finished) {
    BeatStream beats(context, video, {track.until, Range().end}, {track}, "Finding shots in");
    ShotWriter writer(context.store, track);
    while (const std::optional<Beat> beat = beats.next()) writer.add(beat->span, beat->opens == Beat::Opens::shot);
    writer.finish(beats.coverage());
  }
  Shots shots{.flaws = picture_flaws(context, video, track)};
  for (const Segment& shot : context.store.segments(track)) shots.spans.push_back({shot.start, shot.end});
  return shots;
}

}  // namespace vidask::timeline
