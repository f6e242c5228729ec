#include "answer/strategies/automatic.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "answer/question_forms.h"
#include "answer/strategies/strategies.h"
#include "base/error.h"
#include "media/frame_times.h"

namespace vidask::answer {
namespace {

constexpr double longest_glimpse = 4.5;
constexpr double shortest_half = 0.5;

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

Task<> search_and_answer(Desk& desk) {
  Search search{Matcher(desk.material, desk.models.encoder)};
  if (search.matcher.lines().empty()) {
    fail(ErrorCode::bad_input, "there is nothing to answer from: no picture, and no speech to show");
  }
  search.focus = focus_of(desk.question, search.matcher, desk.material, desk.models.observer);
  co_return co_await answer_to_suit_model(desk, search);
}

// One frame of a shot shows no movement. So the longest moments are halved, each half keeping the caption.
Material with_more_frames(Material material, std::size_t count, const Observer& observer) {
  const std::vector<double> times = media::frame_times(material.file->path, observer);
  std::vector<Passage>& moments = material.captions;
  while (moments.size() < count) {
    const auto longest = std::ranges::max_element(moments, {}, [](const Passage& each) { return each.span.length(); });
    const double middle = std::midpoint(longest->span.start, longest->span.end);
    const bool is_earlier = longest->frame_time >= middle;
    Passage half = *longest;
    (is_earlier ? half.span.end : half.span.start) = middle;
    const auto frame = std::ranges::lower_bound(times, std::midpoint(half.span.start, half.span.end));
    if (half.span.length() < shortest_half || frame == times.end() || *frame >= half.span.end) break;
    half.frame_time = *frame;
    (is_earlier ? longest->span.start : longest->span.end) = middle;
    moments.insert(is_earlier ? longest : longest + 1, std::move(half));
  }
  return material;
}

// The evidence is given as the timeline's own moments, each once.
Task<> answer_with_more_frames(Desk& desk, std::size_t count) {
  const Material fuller = with_more_frames(desk.material, count, desk.models.observer);
  Desk closer{desk.exchange, desk.models,   desk.prompts, desk.options,       desk.question,
              fuller,        desk.examples, desk.on_text, desk.context_tokens};
  closer.answer = desk.answer;
  co_await search_and_answer(closer);
  desk.answer = std::move(closer.answer);

  std::set<const Passage*> cited;
  for (Evidence& evidence : std::exchange(desk.answer.evidence, {})) {
    if (evidence.frame_time) {
      const Passage& whole = *std::ranges::find_if(desk.material.captions, [&](const Passage& moment) {
        return moment.span.start <= evidence.start && evidence.end <= moment.span.end;
      });
      if (!cited.insert(&whole).second) continue;
      evidence.start = whole.span.start;
      evidence.end = whole.span.end;
    }
    desk.answer.evidence.push_back(std::move(evidence));
  }
  co_return {};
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
  const Material& material = desk.material;
  const std::size_t fewest_frames = desk.options.frames / 2;
  if (desk.models.chat.abilities().is_small && can_be_shown_frames(desk) && material.file &&
      !material.captions.empty() && material.captions.size() < fewest_frames) {
    co_await answer_with_more_frames(desk, fewest_frames);
  } else {
    co_await search_and_answer(desk);
  }
  std::ranges::for_each(desk.answer.evidence, narrow);
  co_return {};
}

}  // namespace vidask::answer
