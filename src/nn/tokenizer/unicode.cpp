#include "nn/tokenizer/unicode.h"

#include <algorithm>
#include <array>

#include <utf8proc.h>

namespace vidask::nn {
namespace {

// The length of the first character, or a negative number if it is not valid.
std::ptrdiff_t read_character(std::string_view bytes, std::int32_t& code_point) {
  return utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(bytes.data()), std::ssize(bytes), &code_point);
}

// How many bytes at the start of an invalid sequence could have begun a character; at least one.
std::size_t unfinished_length(std::string_view bytes) {
  for (std::size_t length = std::min<std::size_t>(3, bytes.size()); length > 1; --length) {
    std::int32_t ignored = 0;
    const std::string completed = std::string(bytes.substr(0, length)) + "\x80\x80";
    if (read_character(completed, ignored) > 0) return length;
  }
  return 1;
}

int combining_class(std::int32_t code_point) { return utf8proc_get_property(code_point)->combining_class; }

}  // namespace

std::string repair_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    std::int32_t ignored = 0;
    const std::ptrdiff_t length = read_character(bytes, ignored);
    text += length > 0 ? bytes.substr(0, length) : "\uFFFD";
    bytes.remove_prefix(length > 0 ? length : unfinished_length(bytes));
  }
  return text;
}

CodePoints to_code_points(std::string_view valid_utf8) {
  CodePoints text;
  text.reserve(valid_utf8.size());
  while (!valid_utf8.empty()) valid_utf8.remove_prefix(read_character(valid_utf8, text.emplace_back()));
  return text;
}

std::string to_utf8(const CodePoints& text) {
  std::string bytes;
  for (const std::int32_t code_point : text) {
    std::array<std::uint8_t, 4> encoded{};
    const std::ptrdiff_t length = utf8proc_encode_char(code_point, encoded.data());
    bytes.append(reinterpret_cast<const char*>(encoded.data()), length);
  }
  return bytes;
}

CodePoints to_nfd(const CodePoints& text) {
  CodePoints result;
  for (const std::int32_t code_point : text) {
    std::array<std::int32_t, 4> parts{};  // No canonical decomposition is longer.
    const auto count = utf8proc_decompose_char(code_point, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
    result.insert(result.end(), parts.begin(), parts.begin() + count);
  }
  // utf8proc's own ordering of marks takes quadratic time on a long run of them.
  for (auto run = result.begin(); run != result.end();) {
    run = std::find_if(run, result.end(), combining_class);
    const auto end = std::find_if_not(run, result.end(), combining_class);
    std::ranges::stable_sort(run, end, {}, combining_class);
    run = end;
  }
  return result;
}

CodePoints to_nfc(const CodePoints& text) {
  CodePoints result = to_nfd(text);
  constexpr auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
  result.resize(utf8proc_normalize_utf32(result.data(), std::ssize(result), options));
  return result;
}

}  // namespace vidask::nn
