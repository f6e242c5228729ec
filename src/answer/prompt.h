#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "answer/material.h"
#include "vidask/answer.h"

namespace vidask::answer {

// The passages that a prompt holds.
struct Shown {
  Picks captions;
  Picks speech;
};

struct Prompt {
  models::Message message;  // Its images are null.
  Picks frames;             // The caption that each of those images belongs to.
};

// The text of a file in prompts/.
std::string_view built_in_prompt(Strategy strategy);

// An inja template. What it is filled with is never read as template.
class PromptTemplate {
 public:
  // `name` stands for the template in errors.
  PromptTemplate(std::string_view text, std::string name);
  PromptTemplate(PromptTemplate&&) noexcept;
  ~PromptTemplate();

  Prompt fill(const Material& material, const Shown& shown, const Question& question) const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
  std::string name_;
};

// "MM:SS", with as many minutes as it takes.
std::string clock_text(double seconds);

}  // namespace vidask::answer
