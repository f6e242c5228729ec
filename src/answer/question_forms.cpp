#include "answer/question_forms.h"

#include <algorithm>

#include "answer/words.h"
#include "base/listing.h"
#include "base/text.h"

namespace vidask::answer {
namespace {

constexpr std::size_t most_steps = 8;
constexpr std::size_t most_things = 2;

bool has_any(const Words& words, std::initializer_list<std::string_view> any) {
  return std::ranges::any_of(any, [&](std::string_view word) { return words.has(word); });
}

std::string bare(std::string_view option) { return lower_case(trimmed(option, " .\t\r\n")); }

std::vector<std::string> steps_of(std::string_view option) {
  const Words words(option);
  std::vector<std::string> steps(1);
  for (int i = 0; i < words.size(); ++i) {
    std::string& step = steps.back();
    if (words.is(i, {",", ";", ">", "then", "finally"})) {
      if (!step.empty()) steps.emplace_back();
    } else if (!words.is(i, {".", "-"}) && !(words[i] == "and" && words.is(i + 1, {"then", "finally"})) &&
               !(step.empty() && words.is(i, {"and", "first", "next", "last"}))) {
      extend(step, " ", words[i]);
    }
  }
  if (steps.back().empty()) steps.pop_back();
  return steps;
}

// These name the video, its parts and what is said of it, which no frame could be asked for.
bool is_about_the_video(const Words& words, int i) {
  return words.is(i, {"film",    "movie",      "trailer",   "ad",       "advert",   "scene",      "shot",    "frame",
                      "screen",  "camera",     "start",     "end",      "ending",   "opening",    "name",    "title",
                      "genre",   "mood",       "tone",      "style",    "topic",    "theme",      "subject", "story",
                      "plot",    "point",      "purpose",   "message",  "reason",   "order",      "number",  "colour",
                      "color",   "setting",    "time",      "main",     "brand",    "product",    "price",   "call",
                      "speaker", "narrator",   "voice",     "music",    "sound",    "text",       "credit",  "credits",
                      "left",    "right",      "top",       "bottom",   "middle",   "background", "one",     "same",
                      "most",    "beginning",  "following", "sequence", "language", "audience",   "viewer",  "viewers",
                      "company", "advertiser", "whole",     "entire",   "final"});
}

// About how something looks or what it is doing, and not about what is said, meant or sold.
bool asks_about_looks(const Question& question, const Words& words) {
  const std::vector<std::string> stems = stems_of(question.text);
  const auto has_one_of = [&](std::string_view others) {
    return std::ranges::any_of(stems_of(others),
                               [&](const auto& stem) { return std::ranges::binary_search(stems, stem); });
  };
  if (words.has("why") ||
      has_one_of("say saying said ask tell talk mention explain describe discuss mean suggest claim "
                 "promise offer sell advertise promote want think feel trying")) {
    return false;
  }
  for (int i = 0; i < words.size(); ++i) {
    if (words[i].ends_with("ing") && !words[i].ends_with("thing") && words[i - 1] != "the") return true;
  }
  return has_one_of("colour color shape size breed pattern look wear hold carry written");
}

bool tells_presence(const Words& words, int i) {
  return words.is(
      i, {"shown", "seen", "appear", "appears", "visible", "present", "featured", "depicted", "included", "mentioned",
          "heard", "used", "happen", "happens", "occur",   "occurs",  "among",    "in",       "part",     "one"});
}

bool ends_thing(const Words& words, int i) {
  return words[i].empty() || !is_letter(words[i][0]) || is_filler(words[i]) ||
         words.is(i, {"like", "above", "below", "behind", "beside", "near", "into", "over", "through", "under", "out",
                      "up", "off", "about"});
}

}  // namespace

bool is_yes_or_no(const Question& question) {
  if (question.options.size() == 2) {
    const int yes = place_of_yes(question);
    return bare(question.options[yes]) == "yes" && bare(question.options[1 - yes]) == "no";
  }
  const Words words(question.text);
  const bool is_request = words[1] == "you" && !words.is(2, {"see", "hear", "spot", "notice"});
  const bool has_choices = words.has("or") && !words.has("yes");
  return question.options.empty() && !is_request && !has_choices && !has_any(words, {"what", "which", "why", "how"}) &&
         words.is(0, {"is", "are", "was", "were", "do", "does", "did", "has", "have", "can", "could", "will"});
}

int place_of_yes(const Question& question) {
  return !question.options.empty() && bare(question.options.back()) == "yes" ? 1 : 0;
}

bool asks_about_every_moment(const Question& question) {
  return has_any(Words(question.text), {"always", "throughout", "whole", "entire", "mostly", "mainly"});
}

bool asks_for_the_absent(const Question& question) {
  const Words words(question.text);
  if (question.options.empty()) return false;
  if (words.has("except")) return true;
  if (!words.is(0, {"which", "what", "who"})) return false;
  // In "What is the man who is not smiling doing?", the denial belongs to another clause.
  for (int i = 1; i < words.size(); ++i) {
    if (words.is(i, {"who", "that", "when", "while", "because", "after", "before", "if", "why", "say", "says"})) break;
    if (!words.is(i, {"not", "never"}) && !words[i].ends_with("n't")) continue;
    // The answer to "What can't the llama cross?" is there to be seen.
    return words[1] == "of" || tells_presence(words, words.is(i + 1, {"be", "ever", "actually"}) ? i + 2 : i + 1);
  }
  return false;
}

std::vector<std::vector<std::string>> steps_of_options(const Question& question) {
  const bool asks_for_order = has_any(Words(question.text), {"order", "sequence"});
  std::vector<std::vector<std::string>> options;
  for (const std::string& option : question.options) {
    const std::vector<std::string>& steps = options.emplace_back(steps_of(option));
    if (steps.size() < 2 || steps.size() > most_steps) return {};
    if (!asks_for_order && !std::ranges::is_permutation(steps, options.front())) return {};
  }
  return options;
}

std::vector<std::string> things_presumed(const Question& question) {
  const Words words(question.text);
  std::vector<std::string> things;
  if (!asks_about_looks(question, words)) return things;
  for (int i = 0; i < words.size() && things.size() < most_things; ++i) {
    // One of several, such as "the second visitor", is named by its part in the video and not by its looks.
    if (words[i] != "the" ||
        words.is(i + 1, {"first", "second", "third", "fourth", "fifth", "next", "last", "other"})) {
      continue;
    }
    int end = i + 1;
    while (!ends_thing(words, end) && (end == i + 1 || !words[end].ends_with("ing"))) ++end;
    if (words.is(i - 1, {"does", "do", "did"}) && end > i + 2) --end;  // The verb.
    std::string thing;
    for (int next = i + 1; next < end; ++next) {
      if (is_about_the_video(words, next)) {
        thing.clear();
        break;
      }
      extend(thing, " ", words[next]);
    }
    if (!thing.empty()) things.push_back(std::move(thing));
  }
  return things;
}

}  // namespace vidask::answer
