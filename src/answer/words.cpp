#include "answer/words.h"

#include "base/text.h"

namespace vidask::answer {

Words::Words(std::string_view sentence) {
  const std::string text = lower_case(sentence);
  for (std::size_t start = 0, end = 1; start < text.size(); start = end++) {
    const auto continues = [&] {
      if (!is_digit(text[start])) return is_letter(text[start]) && is_letter(text[end]);
      return is_digit(text[end]) || ((text[end] == ':' || text[end] == '.') && is_digit(text[end + 1]));
    };
    while (end < text.size() && continues()) ++end;
    if (static_cast<unsigned char>(text[start]) > ' ') words_.push_back(text.substr(start, end - start));
  }
}

}  // namespace vidask::answer
