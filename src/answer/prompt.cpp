#include "answer/prompt.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

#include <inja/inja.hpp>

#include "base/error.h"
#include "formats/json.h"

namespace vidask::answer {
namespace {

// In rendered text, a pair of these holds the number of the caption whose frame goes there.
constexpr char image_mark = '\x1f';

// With no line breaks, a passage cannot pass for another part of the prompt, or for an image.
std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

Json passage_data(const Passage& passage, double time) {
  return {{"time", clock_text(time)}, {"text", one_line(passage.text)}};
}

Json prompt_data(const Material& material, const Shown& shown, const Question& question) {
  Json data = {{"question", one_line(question.text)},
               {"duration", std::lround(material.duration)},
               {"options", Json::array()},
               {"captions", Json::array()},
               {"speech", Json::array()}};
  char letter = 'A';
  for (const std::string& option : question.options) {
    data["options"].push_back({{"letter", std::string(1, letter++)}, {"text", one_line(option)}});
  }
  for (const std::size_t i : shown.captions) {
    Json caption = passage_data(material.captions[i], material.captions[i].frame_time);
    caption["image"] = image_mark + std::to_string(i) + image_mark;
    data["captions"].push_back(std::move(caption));
  }
  for (const std::size_t i : shown.speech) {
    data["speech"].push_back(passage_data(material.speech[i], material.speech[i].span.start));
  }
  return data;
}

}  // namespace

struct PromptTemplate::Parsed {
  inja::Environment environment;
  inja::Template body;
};

PromptTemplate::PromptTemplate(std::string_view text, std::string name)
    : parsed_(std::make_unique<Parsed>()), name_(std::move(name)) {
  parsed_->environment.set_search_included_templates_in_files(false);
  parsed_->environment.set_trim_blocks(true);
  // By default "##" starts a statement, which would break a Markdown heading.
  parsed_->environment.set_line_statement(std::string(1, image_mark));
  try {
    parsed_->body = parsed_->environment.parse(text);
  } catch (const std::exception& error) {
    fail(ErrorCode::usage, "{} is not a valid template: {}", name_, error.what());
  }
}

PromptTemplate::PromptTemplate(PromptTemplate&&) noexcept = default;
PromptTemplate::~PromptTemplate() = default;

Prompt PromptTemplate::fill(const Material& material, const Shown& shown, const Question& question) const {
  std::string text;
  try {
    text = parsed_->environment.render(parsed_->body, prompt_data(material, shown, question));
  } catch (const std::exception& error) {
    fail(ErrorCode::usage, "cannot fill in {}: {}", name_, error.what());
  }
  text.erase(text.find_last_not_of(" \r\n") + 1);
  if (text.empty()) fail(ErrorCode::usage, "{} gives an empty prompt", name_);

  Prompt prompt;
  bool is_image = false;
  for (const auto piece : std::views::split(text, image_mark)) {
    if (std::exchange(is_image, !is_image)) {
      std::size_t caption = material.captions.size();
      std::from_chars(piece.data(), piece.data() + piece.size(), caption);
      if (!std::ranges::binary_search(shown.captions, caption)) fail(ErrorCode::usage, "{} alters an image", name_);
      prompt.message.parts.emplace_back(models::EncodedImage());
      prompt.frames.push_back(caption);
    } else if (!piece.empty()) {
      prompt.message.parts.emplace_back(std::string(piece.begin(), piece.end()));
    }
  }
  return prompt;
}

std::string clock_text(double seconds) {
  const auto whole = static_cast<long>(std::max(seconds, 0.0));
  return std::format("{:02}:{:02}", whole / 60, whole % 60);
}

}  // namespace vidask::answer
