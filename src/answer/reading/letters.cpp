#include "answer/reading/letters.h"

namespace vidask::answer::reading {
namespace {

constexpr std::string_view openers = "( [ { \" '";
constexpr std::string_view closers = ") ] } \" '";
constexpr std::string_view firm_praise = "correct right best closest final answer";
constexpr std::string_view joiners = "or and nor , / &";
// After any other word, a bare capital is part of a name such as "vitamin C".
constexpr std::string_view lead_ins =
    "is be it's that's answer so thus therefore hence then probably likely definitely clearly maybe perhaps choose "
    "chose pick select say guess think with not but or and nor either neither both between leaves matches out than "
    "though although while";

bool is_ascii_word(const Token& token) { return token.is_word && static_cast<unsigned char>(token.text[0]) < 0x80; }

class MentionFinder {
 public:
  MentionFinder(const Tokens& reply, const OptionTexts& texts) : reply_(reply), texts_(texts) {}

  std::optional<Mention> at(int i) const {
    if (!is_letter(i) || is_joined_to_word(i)) return std::nullopt;
    Mention mention{.option = reply_[i].text[0] - 'a', .begin = i, .end = i + 1};
    const bool is_enclosed = reply_.is(i - 1, openers) && reply_.is(i + 1, closers);
    if (is_enclosed) --mention.begin;
    if (is_enclosed || reply_.is(i + 1, ")")) ++mention.end;
    const bool is_named = reply_.is(mention.begin - 1, "option options choice choices") && !reply_[i].starts_line;
    if (is_named) --mention.begin;

    const std::optional<OptionTexts::Quotation> text = text_after(mention.end);
    const bool has_own_text = text && texts_.are_equal(text->option, mention.option);
    const bool is_marked = is_enclosed || reply_[i].is_stressed || (is_named && reply_[i].is_capitalised);
    // The "(s)" of "item(s)", and the "(C)" of "the camera wearer (C) cooks".
    if (is_enclosed && !is_named && !has_own_text && is_aside(mention)) return std::nullopt;
    if (!is_marked && !is_bare_mention(i, mention, has_own_text)) return std::nullopt;

    mention.is_unclear = text && !has_own_text && ends_sentence(text->end) && reply_[mention.begin].starts_line &&
                         reply_.rest_of_sentence(i).end >= text->end;
    if (has_own_text) mention.end = text->end;
    mention.is_denied = reply_[mention.begin].is_doubted || dismisses(reply_, mention.end);
    return mention;
  }

 private:
  bool is_letter(int i) const {
    const std::string& text = reply_[i].text;
    return text.size() == 1 && text[0] >= 'a' && text[0] < 'a' + texts_.count();
  }

  // As in "T-shirt", "e.g." and "D.C.".
  bool is_joined_to_word(int i) const {
    const auto joins = [&](int mark, int word) {
      const bool touch = !reply_[mark].is_spaced && !reply_[std::max(word, i)].is_spaced && reply_[word].is_word;
      return touch && (reply_.is(mark, "-") || (reply_.is(mark, ".") && reply_[word].text.size() == 1));
    };
    return joins(i + 1, i + 2) || joins(i - 1, i - 2);
  }

  bool ends_sentence(int i) const { return reply_[i].starts_line || reply_.is(i, ". !"); }
  bool ends_phrase(int i) const { return reply_[i].starts_line || !is_ascii_word(reply_[i]); }
  bool can_follow(int i) const {
    return reply_[i].starts_line || !is_ascii_word(reply_[i - 1]) || reply_.is(i - 1, lead_ins);
  }

  bool is_aside(const Mention& mention) const {
    if (!reply_.is(mention.begin, "(") || can_follow(mention.begin)) return false;
    return !reply_[mention.begin].is_spaced || texts_.is_name(static_cast<char>('a' + mention.option));
  }

  std::optional<OptionTexts::Quotation> text_after(int i) const {
    return reply_[reply_.skip(i, ". : -")].starts_line ? std::nullopt : texts_.quoted_at(i);
  }

  bool is_bare_mention(int i, const Mention& mention, bool has_own_text) const {
    const int next = i + 1;
    const bool is_label = reply_.is(next, ". : )");
    if (is_label && has_own_text) return true;
    if (!can_follow(mention.begin) && mention.begin == i) return false;
    if (!reply_[i].is_capitalised) {
      const bool is_announced = reply_[i].starts_line || mention.begin < i || reply_.is(i - 1, ": is =");
      return is_announced && (is_label || reply_[next].starts_line);
    }

    const bool is_name = texts_.is_name(reply_[i].text[0]);
    // "The man talks with C." and "C, the cook, stirs."
    if (is_name &&
        (reply_.is(i - 1, "with and than between both") || (reply_.is(next, ",") && reply_.is(next + 1, "the")))) {
      return is_letter(i - 2) || reply_.is(i - 2, "go going");
    }
    if (is_name && reply_.is(i - 1, "is") && reply_.is(i - 2, "person wearer actor character subject")) return false;
    if (ends_phrase(next) || reply_.is(next, "because since")) return true;
    if (reply_.is(next, joiners) && is_letter(reply_.skip(next + 1, "( option"))) return true;
    if (const int end = end_of_praise(reply_, next); end > next)
      return !is_name || ends_phrase(end) || reply_.is(end - 1, answer_nouns);
    if (reply_.is(i - 1, "and or") && is_letter(i - 2) && reply_[i - 2].is_capitalised && reply_.is(next, "are both"))
      return true;
    if (is_name) return false;
    if (reply_.is(i, "a i")) return dismisses(reply_, next) && reply_.is(next, "is");
    if (reply_[i].starts_line && reply_[next].is_capitalised) return true;
    return has_own_text || dismisses(reply_, next) || reply_.is(i - 1, "is be") || reply_.is(i - 2, "answer");
  }

  const Tokens& reply_;
  const OptionTexts& texts_;
};

}  // namespace

int end_of_praise(const Tokens& reply, int i) {
  const int verb = reply.skip(i, ") \" ' ,");
  int word = reply.skip(verb, ": - ( is seems looks appears would be to the my most clearly therefore thus also");
  if (reply.is(word, "likely probably") && reply.is(reply.skip(word + 1, "the"), firm_praise))
    word = reply.skip(word + 1, "the");
  const bool has_verb = word > verb && reply[word].sentence == reply[i - 1].sentence;
  if (reply.is(verb, "fits matches") && reply.is(verb + 1, "best")) return verb + 2;
  if (reply.is(verb, "best") && reply.is(verb + 1, "fits matches describes captures summarizes")) return verb + 2;
  // Several options may be "plausible", but only one is "the most plausible".
  if (!has_verb || !(reply.is(word, firm_praise) || (reply.is(word, praise) && reply.is(word - 1, "most")))) return i;
  if (reply.is(word + 1, answer_nouns)) return word + 2;
  // "A: right hand" praises nothing.
  return reply.is(word - 1, ": - (") && reply[word + 1].is_word && !reply[word + 1].starts_line ? i : word + 1;
}

std::vector<Mention> find_mentions(const Tokens& reply, const OptionTexts& texts) {
  const MentionFinder finder(reply, texts);
  std::vector<Mention> mentions;
  for (int i = 0; i < reply.size(); ++i) {
    std::optional<Mention> mention = finder.at(i);
    if (!mention) continue;
    i = mention->end - 1;
    if (!mentions.empty()) {
      Mention& last = mentions.back();
      const int gap = reply.skip(last.end, ")");
      const bool is_listed = reply.is(gap, joiners) && last.option != mention->option &&
                             reply.skip(gap, "or and nor , / & maybe perhaps possibly") >= mention->begin;
      // In "not A, B" and "B, A is wrong", the comma parts a choice from a denial.
      const bool is_contrast = mention->begin == gap + 1 && reply.is(gap, ",") && last.is_denied != mention->is_denied;
      if (is_listed && !is_contrast) {
        last.is_unclear = mention->is_unclear = true;
        last.is_denied = mention->is_denied = last.is_denied || mention->is_denied;
      }
    }
    mentions.push_back(*mention);
  }
  return mentions;
}

}  // namespace vidask::answer::reading
