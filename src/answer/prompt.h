#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "answer/lines.h"
#include "base/files.h"
#include "vidask/answer.h"

namespace vidask::answer {

// The passages that a prompt holds.
struct Shown {
  Picks captions;
  Picks speech;
  std::vector<Segment> notes;  // Summaries, or the lines that are to be summarised.
  Picks screen_text;

  void add(const Line& line) { (this->*track_of(line)).push_back(line.index); }
  bool holds(const Line& line) const { return std::ranges::binary_search(this->*track_of(line), line.index); }

 private:
  static Picks Shown::* track_of(const Line& line) {
    if (line.is_caption()) return &Shown::captions;
    return line.source == Evidence::Source::speech ? &Shown::speech : &Shown::screen_text;
  }
};

// A solved question, as a prompt shows it.
struct SolvedExample {
  Question question;
  std::string answer;  // A letter, or the words.
  std::vector<Segment> notes;
};

// Templates by name.
using PromptTexts = std::map<std::string, std::string, std::less<>>;

// The files of prompts/.
PromptTexts built_in_prompts();

// What one request is made from.
struct Script {
  std::string prompt;  // The template's name.
  Shown shown;
  std::map<std::string, std::string> values;  // More for the template.
  std::span<const SolvedExample> examples;
  std::vector<models::Message> turns;  // The conversation after the first message.
  std::vector<Line> lines;             // Of all tracks, to be shown as one timeline.
  bool sends_file = false;             // The video itself goes with it.
};

struct Prompt {
  models::Message message;  // Its images are null.
  Picks frames;             // The caption that each of those images belongs to.
};

// The inja templates. What they are filled with is never read as template.
class Prompts {
 public:
  // A file replaces every template whose name starts with "answer_". A folder's files replace those of their names.
  explicit Prompts(const fs::path& users_own = {});
  Prompts(Prompts&&) noexcept;
  ~Prompts();

  const PromptTexts& texts() const { return texts_; }
  Prompt fill(const Script& script, const Material& material, const Question& question) const;

 private:
  void replace(const std::string& name, const fs::path& file);
  std::string origin_of(const std::string& name) const;

  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
  PromptTexts texts_;
  std::map<std::string, std::string> users_files_;
};

// "MM:SS", with as many minutes as it takes.
std::string clock_text(double seconds);
// The same, but where the material has parts, the part's name and then its own time.
std::string clock_text(const Material& material, double seconds);

}  // namespace vidask::answer
