#include <algorithm>
#include <numeric>

#include "answer/evidence.h"
#include "answer/gather.h"
#include "answer/picking.h"
#include "answer/strategies/strategies.h"
#include "base/error.h"

namespace vidask::answer {
namespace {

Picks all_of(const std::vector<Passage>& passages) {
  Picks picks(passages.size());
  std::iota(picks.begin(), picks.end(), 0);
  return picks;
}

}  // namespace

Picks transcript_for(const Desk& desk, const Picks& captions) {
  using enum AnswerOptions::Transcript;
  const Material& material = desk.material;
  if (desk.options.transcript != all && desk.options.transcript != at_frames) return {};
  Picks lines = all_of(material.speech);
  if (desk.options.transcript == all || captions.empty()) return lines;

  const auto time_of = [&](std::size_t i) { return material.captions[i].frame_time; };
  std::erase_if(lines, [&](std::size_t line) {
    const TimeSpan span = material.speech[line].span;
    const auto frame = std::ranges::lower_bound(captions, span.start, {}, time_of);
    return frame == captions.end() || time_of(*frame) >= span.end;
  });
  return lines;
}

Picks speech_for(const Desk& desk, std::span<const Line> lines, const Focus& focus, const Picks& captions,
                 std::size_t count) {
  if (desk.options.transcript != AnswerOptions::Transcript::automatic) return transcript_for(desk, captions);
  Shown shown;
  show(shown, lines, pick_lines(lines, focus, count, Evidence::Source::speech));
  return shown.speech;
}

Script bare_frames_script(Desk& desk) {
  desk.way_to_shorten = desk.options.fps > 0 ? "lower --fps" : "lower --frames";
  const Picks frames = all_of(desk.material.captions);
  if (frames.empty()) fail(ErrorCode::usage, "there is no video to take frames from; use --strategy standard");
  return {"answer_frames", {frames, transcript_for(desk, frames)}};
}

Task<> answer_from_frames(Desk& desk) {
  const AnswerOptions& options = desk.options;
  Script script{"answer_frames"};
  TimeCues cues;
  if (needs_of(options).bare_frames) {
    script = bare_frames_script(desk);
  } else {
    desk.way_to_shorten = "lower --frames or --speech-lines";
    const Matcher matcher(desk.material, desk.models.encoder);
    const std::vector<Line>& lines = matcher.lines();
    const Focus focus = focus_of(desk.question, matcher, desk.material, desk.models.observer);
    cues = focus.cues;
    Shown& shown = script.shown;
    show(shown, lines, pick_frames(lines, focus, options.frames));
    shown.speech = speech_for(desk, lines, focus, shown.captions, options.speech_lines);
    if (shown.captions.empty() && shown.speech.empty()) {
      fail(ErrorCode::bad_input, "there is nothing to answer from: no picture, and no speech to show");
    }
  }
  co_await reason(desk, script);
  add_evidence(desk, script.shown, cues);
  co_return {};
}

Task<> answer_blind(Desk& desk) {
  const Script script{
      .prompt = "answer_blind", .shown = {.speech = transcript_for(desk, {})}, .examples = desk.examples};
  co_await reason(desk, script);
  add_evidence(desk, script.shown);
  co_return {};
}

}  // namespace vidask::answer
