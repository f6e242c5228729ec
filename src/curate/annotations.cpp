#include "curate/annotations.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "curate/wording.h"

namespace vidask::curate {
namespace {

void check_options(Annotation& annotation) {
  std::vector<std::string>& options = annotation.options;
  if (options.empty()) {
    annotation.right_option = 0;
    return;
  }
  if (options.size() != option_count) {
    fail(ErrorCode::usage, "there are {} options; give {} or none", options.size(), option_count);
  }
  if (annotation.right_option < 0 || annotation.right_option >= option_count) {
    fail(ErrorCode::usage, "the right option must be one of the {}", option_count);
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    options[i] = checked_text(options[i], "an option");
    if (options[i].empty()) fail(ErrorCode::usage, "option {} is empty", letter_of(i));
    for (std::size_t j = 0; j < i; ++j) {
      if (is_same_text(options[i], options[j])) {
        fail(ErrorCode::usage, "options {} and {} are the same", letter_of(j), letter_of(i));
      }
    }
  }
  if (annotation.answer.empty()) annotation.answer = options[annotation.right_option];
}

void check_span(TimeSpan& span, double duration) {
  if (!(span.start >= 0 && span.end > span.start)) fail(ErrorCode::usage, "the span must end after it starts");
  if (span.start >= duration) {
    fail(ErrorCode::usage, "the span starts at {:g} s, but the video lasts {:.1f} s", span.start, duration);
  }
  span.end = std::min(span.end, std::ceil(duration * 100) / 100);
}

// A text that is among those that were `known` keeps its author.
std::vector<Written> credited(const std::vector<std::string>& texts, const std::vector<Written>& known,
                              const Author& by) {
  std::vector<Written> written;
  for (const std::string& text : texts) {
    const auto found = std::ranges::find(known, text, &Written::text);
    written.push_back(found == known.end() ? Written{text, by} : *found);
  }
  return written;
}

bool rewrite(Written& written, const std::string& text, const Author& by) {
  if (written.text == text) return false;
  // Mending a model's draft does not make it a person's question.
  const bool stays_a_models = written.by.is_model && !by.is_model && !text.empty();
  written = stays_a_models ? Written{text, written.by, by} : Written{text, by};
  return true;
}

void set_options(Item& item, const Annotation& annotation, bool has_new_answer, const Author& by) {
  const std::string right_before = item.options.empty() ? item.answer.text : item.options[item.right_option].text;
  const std::vector<Written> before = item.options;
  std::vector<Written> known = before;
  known.insert(known.end(), {item.answer, item.confusing});
  item.options = credited(annotation.options, known, by);
  item.right_option = annotation.right_option;
  item.options_are_stale = false;

  const Written& right = item.options[item.right_option];
  if (right.text != right_before && !has_new_answer) item.answer = right;
  if (is_same_text(item.confusing.text, right.text)) item.confusing = {};
  // A person's own wrong answers stay among the proposals, so that they outlast the next merge.
  std::erase_if(item.proposals, [&](const Written& proposal) {
    return proposal == right || (!proposal.by.is_model && std::ranges::count(item.options, proposal) == 0);
  });
  for (const Written& option : item.options) {
    const bool is_new = std::ranges::count(before, option) == 0 && option.text != item.confusing.text;
    if (is_new && &option != &right) item.proposals.push_back(option);
  }
}

}  // namespace

std::string checked_text(const std::string& text, const char* what) {
  if (text.size() > max_text_bytes) fail(ErrorCode::limit, "{} is longer than {} bytes", what, max_text_bytes);
  return one_line(text);
}

std::string checked_name(const std::string& name) {
  std::string line = checked_text(name, "the name");
  if (line.empty()) fail(ErrorCode::usage, "the name of who does this is empty");
  return line;
}

Verdict checked(const Verdict& verdict) {
  return {verdict.decision, checked_name(verdict.by), checked_text(verdict.note, "the note")};
}

Annotation checked(Annotation annotation, double video_duration) {
  annotation.question = checked_text(annotation.question, "the question");
  annotation.answer = checked_text(annotation.answer, "the answer");
  annotation.confusing = checked_text(annotation.confusing, "the confusing answer");
  check_options(annotation);
  if (annotation.question.empty()) fail(ErrorCode::usage, "the question is empty");
  if (annotation.answer.empty()) fail(ErrorCode::usage, "the right answer is empty");
  if (is_same_text(annotation.answer, annotation.confusing)) {
    fail(ErrorCode::usage, "the confusing answer is the same as the right one");
  }
  for (std::string& step : annotation.steps) step = checked_text(step, "a step");
  std::erase(annotation.steps, "");
  if (annotation.steps.size() > max_steps) fail(ErrorCode::limit, "there are more than {} steps", max_steps);
  if (annotation.span) check_span(*annotation.span, video_duration);
  return annotation;
}

bool apply(Item& item, const Annotation& annotation, const Author& by) {
  const Annotation before = item.annotation();
  const bool was_stale = item.options_are_stale;
  const bool has_new_question = rewrite(item.question, annotation.question, by);
  const bool has_new_answer = rewrite(item.answer, annotation.answer, by);
  if (rewrite(item.confusing, annotation.confusing, by) || has_new_question || has_new_answer) {
    item.options_are_stale = !item.options.empty();
    item.is_checked = false;
    std::erase_if(item.proposals, [](const Written& proposal) { return proposal.by.is_model; });
  }
  item.type = annotation.type;
  item.span = annotation.span;
  item.steps = credited(annotation.steps, item.steps, by);
  if (!annotation.options.empty()) {
    set_options(item, annotation, has_new_answer, by);
    if (annotation.options != before.options || annotation.right_option != before.right_option) item.is_checked = false;
  }
  if (item.annotation() == before && item.options_are_stale == was_stale) return false;
  if (item.verdict.decision == Decision::accepted) item.verdict = {};
  return true;
}

}  // namespace vidask::curate
