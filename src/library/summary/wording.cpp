#include <algorithm>
#include <cctype>
#include <charconv>
#include <ranges>

#include "answer/reply_parser.h"
#include "base/text.h"
#include "library/summary/chapters.h"
#include "timeline/caption_text.h"

namespace vidask::library {
namespace {

std::vector<std::string> fields_of(std::string_view line) {
  std::vector<std::string> fields;
  // Markdown's bullets, emphasis and table borders.
  const std::string inner = trimmed(line, " \t\r-*|");
  for (const auto field : std::views::split(inner, '|')) {
    fields.push_back(trimmed(std::string_view(field.begin(), field.end()), " \t*\"`"));
  }
  return fields;
}

// Of "12", "[12]", "Moment 12" or "12-15". A clock time is not a citation.
std::optional<std::size_t> cited_number(std::string_view field) {
  const std::size_t first = field.find_first_of("0123456789");
  if (first == std::string_view::npos) return std::nullopt;
  std::size_t number = 0;
  const char* const stop = std::from_chars(field.data() + first, field.data() + field.size(), number).ptr;
  const std::string_view rest = field.substr(stop - field.data());
  const bool goes_on = rest.size() > 1 && (rest[0] == ':' || rest[0] == '.') && rest[1] >= '0' && rest[1] <= '9';
  return goes_on ? 0 : number;
}

std::string without_preamble(std::string text) {
  const std::string lower = lower_case(text);
  std::size_t length = 0;
  for (const std::string_view subject : {"video", "image", "scene", "clip"}) {
    for (const std::string_view verb : {"shows", "showcases", "features", "depicts", "captures", "displays"}) {
      for (const std::string_view article : {"the ", "this "}) {
        const std::string preamble = std::string(article).append(subject).append(" ").append(verb).append(" ");
        if (lower.starts_with(preamble)) length = preamble.size();
      }
    }
  }
  text.erase(0, length);
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace

CitedChapters read_cited_chapters(std::string_view reply, std::size_t shown) {
  CitedChapters cited;
  const std::string text = answer::without_reasoning(reply);
  for (const auto line : std::views::split(text, '\n')) {
    const std::vector<std::string> fields = fields_of({line.begin(), line.end()});
    const std::optional<std::size_t> number = fields.size() < 2 ? std::nullopt : cited_number(fields[0]);
    if (!number || fields[1].empty()) continue;
    if (*number < 1 || *number > shown) {
      ++cited.rejected;
    } else {
      cited.chapters.push_back({*number - 1, fields[1], fields.back()});
    }
  }
  std::ranges::stable_sort(cited.chapters, {}, &CitedChapter::moment);
  const auto repeats = std::ranges::unique(cited.chapters, {}, &CitedChapter::moment);
  cited.chapters.erase(repeats.begin(), repeats.end());
  return cited;
}

std::string plain_description(const models::Reply& reply) {
  const models::Reply said{.text = answer::without_reasoning(reply.text), .finish = reply.finish};
  return without_preamble(timeline::caption_from(said).value_or(""));
}

std::string title_of(std::string_view description) {
  constexpr std::size_t shortest = 20;
  constexpr std::size_t longest = 64;
  const std::string whole = without_preamble(std::string(description));
  std::string title = trimmed(whole.substr(0, whole.find(". ", shortest)), " .");
  if (title.size() <= longest) return title;
  // Not at any comma, which may stand between adjectives.
  std::size_t end = 0;
  for (const char* joint : {"and", "as", "at", "against", "featuring", "in", "is", "looking", "on", "while", "with"}) {
    const std::size_t at = title.rfind(std::string(" ") + joint + ' ', longest);
    if (at != std::string::npos) end = std::max(end, at);
  }
  return trimmed(title.substr(0, end >= shortest ? end : title.find(' ', longest)), " ,");
}

}  // namespace vidask::library
