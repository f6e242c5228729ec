#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "answer/lines.h"

namespace vidask::answer {

// How well each of a matcher's lines fits a text: the cosine of their meanings, and more for words that they share.
using Matches = std::vector<float>;

// Compares texts with all of a material, by meaning and by words. The material must outlive it.
class Matcher {
 public:
  // The encoder is called for only if a passage has a meaning.
  Matcher(const Material& material, std::function<models::TextEncoder&()> encoder);

  const std::vector<Line>& lines() const { return lines_; }
  std::vector<Matches> match_each(const std::vector<std::string>& texts) const;
  Matches match(const std::string& text) const { return match_each({text}).front(); }
  // The lines that hold every word of `text` that carries meaning.
  Picks naming(std::string_view text) const;
  // The line of on-screen text that is likeliest to be the video's title. It also matches the word "title".
  std::optional<std::size_t> title() const { return title_; }

 private:
  const Picks& lines_with(const std::string& stem) const;

  std::function<models::TextEncoder&()> encoder_;
  std::vector<Line> lines_;
  std::optional<std::size_t> title_;
  std::unordered_map<std::string, Picks> lines_by_stem_;
};

}  // namespace vidask::answer
