#include "answer/strategies/automatic.h"

#include <algorithm>

#include "answer/question_forms.h"
#include "answer/strategies/strategies.h"
#include "base/error.h"

namespace vidask::answer {
namespace {

constexpr double longest_glimpse = 4.5;

// A caption may stand for a minute, but only its frame was looked at. Speech is left whole.
void narrow(Evidence& evidence) {
  if (evidence.source == Evidence::Source::speech || evidence.end - evidence.start <= longest_glimpse) return;
  const double centred = evidence.frame_time.value_or(evidence.start) - longest_glimpse / 2;
  evidence.start = std::max(evidence.start, std::min(centred, evidence.end - longest_glimpse));
  evidence.end = evidence.start + longest_glimpse;
}

Task<> answer_to_suit_model(Desk& desk, const Search& search) {
  const models::Abilities can = desk.models.chat.abilities();
  if (!can.is_small) return answer_by_citing(desk, search);
  const bool checks_moments = can.weighs_choices && is_yes_or_no(desk.question);
  return checks_moments ? answer_yes_or_no(desk, search) : answer_with_guidance(desk, search);
}

}  // namespace

bool can_be_shown_frames(const Desk& desk) {
  return desk.models.chat.image_fit() && desk.material.images && desk.models.chat.abilities().max_images > 0;
}

Task<> answer_automatically(Desk& desk) {
  // One template of the user's cannot stand for the several prompts below.
  if (!desk.options.prompt.empty() && !fs::is_directory(desk.options.prompt)) {
    Task<> plain = can_be_shown_frames(desk) ? answer_from_frames(desk) : answer_from_captions(desk);
    co_return co_await plain;
  }
  Search search{Matcher(desk.material, desk.models.encoder)};
  if (search.matcher.lines().empty()) {
    fail(ErrorCode::bad_input, "there is nothing to answer from: no picture, and no speech to show");
  }
  search.focus = focus_of(desk.question, search.matcher, desk.material, desk.models.observer);
  co_await answer_to_suit_model(desk, search);
  std::ranges::for_each(desk.answer.evidence, narrow);
  co_return {};
}

}  // namespace vidask::answer
