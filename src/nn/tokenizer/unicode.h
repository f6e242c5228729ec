#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vidask::nn {

using CodePoints = std::vector<std::int32_t>;

// Puts one U+FFFD for each stray byte or unfinished character.
std::string repair_utf8(std::string_view bytes);

inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

CodePoints to_code_points(std::string_view valid_utf8);
std::string to_utf8(const CodePoints& text);

CodePoints to_nfd(const CodePoints& text);
CodePoints to_nfc(const CodePoints& text);

}  // namespace vidask::nn
