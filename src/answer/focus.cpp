#include "answer/focus.h"

#include <algorithm>
#include <format>

#include "answer/prompt.h"
#include "answer/words.h"

namespace vidask::answer {
namespace {

// In cosines. A landmark rules out the rest of the video only if some passage matches it this well.
constexpr float sure_match = 0.45F;
// A few words have a low cosine with a long passage, even one that holds them all.
constexpr float naming_bonus = 0.25F;
// Passages that come this near the best match may be the landmark too: any rabbit is near "the rabbit leaves".
constexpr float as_good = 0.07F;
// The seconds that "just before" reaches.
constexpr double adjacent_seconds = 4;

// A captioner sees one frame, so it cannot know that some lettering is the title; it calls that a logo.
std::string in_captions_words(const std::string& event) {
  return Words(event).has("title") ? event + ", a logo" : event;
}

// Whether the text has each word of the event that carries meaning.
bool names(const Words& text, const Words& event) {
  bool any = false;
  for (int i = 0; i < event.size(); ++i) {
    if (event.is(i, {"the", "a", "an", "he", "she", "it", "they", "his", "her", "its", "their", "is", "are", "was"}))
      continue;
    if (!text.has(event[i]) && !(event[i] == "title" && text.has("logo"))) return false;
    any = true;
  }
  return any;
}

// The stretch that holds every passage that could be the event, if one surely is.
std::optional<TimeSpan> locate(const Words& words, const models::Embedding& meaning, const Material& material) {
  std::vector<std::pair<float, TimeSpan>> matches;
  for (const std::vector<Passage>* passages : {&material.captions, &material.speech}) {
    for (const Passage& passage : *passages) {
      const float bonus = names(Words(passage.text), words) ? naming_bonus : 0;
      matches.emplace_back(models::cosine(passage.meaning, meaning) + bonus, passage.span);
    }
  }
  if (matches.empty()) return std::nullopt;
  auto [best, stretch] = std::ranges::max(matches, {}, &std::pair<float, TimeSpan>::first);
  if (best < sure_match) return std::nullopt;
  for (const auto& [score, span] : matches) {
    if (score >= best - as_good) stretch = {std::min(stretch.start, span.start), std::max(stretch.end, span.end)};
  }
  return stretch;
}

// It takes in the event too: a caption stands for some seconds, and the answer may lie within them.
TimeSpan beside(TimeSpan event, const Landmark& landmark, double duration) {
  const double reach = landmark.adjacent ? adjacent_seconds : duration;
  if (landmark.side == Landmark::Side::before) return {event.start - reach, event.end};
  return {event.start, event.end + reach};
}

}  // namespace

Focus focus_of(std::string_view question, const std::vector<models::Embedding>& meanings, const Material& material,
               models::TextEncoder& encoder, const Observer& observer) {
  const TimeCues cues = read_time_cues(question, material.duration);
  Focus focus{.window = cues.window, .lean = cues.lean};
  if (cues.window && cues.window->start >= material.duration) {
    observer.warn(std::format("the question names a time after the video's end at {}, so all of it is searched",
                              clock_text(material.duration)));
    focus.window.reset();
  }
  for (const models::Embedding& meaning : meanings) focus.queries.push_back({meaning});
  if (cues.landmark) {
    const models::Embedding event = encoder.embed({{in_captions_words(cues.landmark->event)}}).front();
    focus.queries.push_back({event, cues.landmark->side == Landmark::Side::before ? -1 : 1});
    if (const std::optional<TimeSpan> stretch = locate(Words(cues.landmark->event), event, material)) {
      focus.window = beside(*stretch, *cues.landmark, material.duration);
    } else {
      observer.warn(std::format("no moment clearly matches \"{}\", so the answer may rest on another part of the video",
                                cues.landmark->event));
    }
  }
  return focus;
}

}  // namespace vidask::answer
