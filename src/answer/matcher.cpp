#include "answer/matcher.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "answer/words.h"

namespace vidask::answer {
namespace {

// In cosines: what the rarest shared word adds, and what all of them can. Meaning alone misses names and numbers, and
// gives a few words a low cosine with a long passage that holds them all.
constexpr float rare_word_worth = 0.2F;
constexpr float most_for_words = 0.5F;

// BM25's inverse document frequency.
float rarity(std::size_t holders, std::size_t all) { return std::log((all + 1.0F) / (holders + 0.5F)); }

}  // namespace

Matcher::Matcher(const Material& material, std::function<models::TextEncoder&()> encoder)
    : encoder_(std::move(encoder)), lines_(lines_of(material)) {
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    for (std::string& stem : stems_of(lines_[i].passage->text)) lines_by_stem_[std::move(stem)].push_back(i);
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
