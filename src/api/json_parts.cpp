#include "api/json_parts.h"

#include <cmath>

#include "vidask/export.h"

namespace vidask {

double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const TimeSpan& span) { return {{"start", span.start}, {"end", span.end}}; }

Json json_of(const Segment& segment) {
  return {{"start", segment.start}, {"end", segment.end}, {"text", segment.text}};
}

Json json_of(const Evidence& evidence) {
  return {{"start", evidence.start},
          {"end", evidence.end},
          {"source", name_of(evidence.source)},
          {"text", evidence.text},
          {"frame_time", or_null(evidence.frame_time)},
          {"score", rounded(evidence.score)},
          {"path", or_null(evidence.path.string())},
          {"clip", or_null(evidence.clip.string())}};
}

Json json_of_timings(const StageTimes& timings) {
  Json stages = Json::object();
  for (const auto& [stage, seconds] : timings) stages[stage] = rounded(seconds);
  return stages;
}

Json json_of(const Skipped& unseen) {
  if (unseen.moments == 0) return {};
  return {{"moments", unseen.moments}, {"shots", unseen.shots}, {"spans", array_of(unseen.spans)}};
}

Json json_of(const Outcome& outcome) {
  return {{"path", outcome.path.string()},
          {"status", name_of(outcome.status)},
          {"problem", or_null(outcome.problem)},
          {"missing", array_of(outcome.missing)}};
}

Json with_outcome(const Outcome& outcome, Json members) {
  members.update(json_of(outcome));
  return members;
}

Json json_of(const VideoComplexity::AtWindow& at) {
  return {{"window", at.window}, {"complexity_duration", at.complexity_duration}, {"complexity", at.complexity}};
}

Json json_of(const VideoComplexity& video) {
  Json members = video.windows.empty()
                     ? Json{{"window", nullptr}, {"complexity_duration", nullptr}, {"complexity", nullptr}}
                     : json_of(video.windows.front());
  members.update({{"frames", video.frames}, {"windows", array_of(video.windows)}});
  return with_outcome(video.outcome, members);
}

std::string document(const Json& value) { return to_json_text(value, 2) + '\n'; }

}  // namespace vidask
