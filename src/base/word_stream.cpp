#include "base/word_stream.h"

namespace vidask {

void WordStream::write(std::string_view piece) {
  constexpr const char* spaces = " \t\r\n";
  const std::lock_guard lock(mutex_);
  held_ += piece;
  if (shown_.empty()) held_.erase(0, held_.find_first_not_of(spaces));
  const std::string words = held_.substr(0, held_.find_last_not_of(spaces) + 1);
  held_.erase(0, words.size());
  shown_ += words;
  show_(words);
}

void WordStream::finish(const std::string& text) {
  show_(text.starts_with(shown_) ? text.substr(shown_.size()) : '\n' + text);
}

}  // namespace vidask
