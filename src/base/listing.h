#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace vidask {

// Adds `item`, after the separator unless `list` is empty.
inline void extend(std::string& list, std::string_view separator, std::string_view item) {
  list.append(list.empty() ? "" : separator).append(item);
}

template <class Items, class TextOf = std::identity>
std::string joined(const Items& items, std::string_view separator, TextOf text_of = {}) {
  std::string list;
  for (const auto& item : items) extend(list, separator, std::invoke(text_of, item));
  return list;
}

// "1 video" or "2 videos".
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

}  // namespace vidask
