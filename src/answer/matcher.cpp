#include "answer/matcher.h"

#include <algorithm>
#include <cmath>

#include "answer/words.h"
#include "base/text.h"

namespace vidask::answer {
namespace {

// In cosines: what the rarest shared word adds, and what all of them can. Meaning alone misses names and numbers, and
// gives a few words a low cosine with a long passage that holds them all.
constexpr float rare_word_worth = 0.2F;
constexpr float most_for_words = 0.5F;

// BM25's inverse document frequency.
float rarity(std::size_t holders, std::size_t all) { return std::log((all + 1.0F) / (holders + 0.5F)); }

// A title is a few words that have the screen to themselves, for longer than any others but a watermark. If they
// come again, as on an end card, the first showing counts.
std::optional<std::size_t> find_title(const std::vector<Line>& lines, const std::vector<Passage>& texts) {
  constexpr int most_words = 4;
  constexpr double longest_seconds = 15;
  constexpr double longest_handover = 0.5;
  const Passage* longest = nullptr;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const TimeSpan span = texts[i].span;
    const bool is_alone = (i == 0 || texts[i - 1].span.end <= span.start + longest_handover) &&
                          (i + 1 == texts.size() || span.end <= texts[i + 1].span.start + longest_handover);
    if (!is_alone || span.length() > longest_seconds || Words(texts[i].text).size() > most_words) continue;
    if (longest == nullptr || span.length() > longest->span.length()) longest = &texts[i];
  }
  if (longest == nullptr) return std::nullopt;
  const auto reads_the_same = [words = lower_case(longest->text)](const Line& line) {
    return line.source == Evidence::Source::screen_text && lower_case(line.passage->text) == words;
  };
  return std::ranges::find_if(lines, reads_the_same) - lines.begin();
}

}  // namespace

Matcher::Matcher(const Material& material, std::function<models::TextEncoder&()> encoder)
    : encoder_(std::move(encoder)), lines_(lines_of(material)), title_(find_title(lines_, material.screen_text)) {
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const std::string text = lines_[i].passage->text + (i == title_ ? " title" : "");
    for (std::string& stem : stems_of(text)) lines_by_stem_[std::move(stem)].push_back(i);
  }
}

const Picks& Matcher::lines_with(const std::string& stem) const {
  static const Picks none;
  const auto found = lines_by_stem_.find(stem);
  return found == lines_by_stem_.end() ? none : found->second;
}

std::vector<Matches> Matcher::match_each(const std::vector<std::string>& texts) const {
  std::vector all(texts.size(), Matches(lines_.size()));
  std::vector<models::Embedding> meanings;
  for (std::size_t t = 0; t < texts.size(); ++t) {
    Matches& matches = all[t];
    for (const std::string& stem : stems_of(texts[t])) {
      const Picks& holders = lines_with(stem);
      const float worth = rare_word_worth * rarity(holders.size(), lines_.size()) / rarity(0, lines_.size());
      for (const std::size_t i : holders) matches[i] = std::min(matches[i] + worth, most_for_words);
    }
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].passage->meaning.empty()) continue;
      if (meanings.empty()) meanings = encoder_().embed(texts);
      matches[i] += models::cosine(lines_[i].passage->meaning, meanings[t]);
    }
  }
  return all;
}

Picks Matcher::naming(std::string_view text) const {
  const std::vector<std::string> stems = stems_of(text);
  if (stems.empty()) return {};
  Picks holders = lines_with(stems.front());
  for (const std::string& stem : stems) {
    std::erase_if(holders, [&](std::size_t i) { return !std::ranges::binary_search(lines_with(stem), i); });
  }
  return holders;
}

}  // namespace vidask::answer
