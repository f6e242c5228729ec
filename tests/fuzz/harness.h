#pragma once

#include <filesystem>
#include <functional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

// An input's first line names a parser, and the rest is what it reads. The parser may throw vidask::Error. Any other
// exception is a fault, as is a result that fails a check.
namespace vidask::fuzz {

struct Parser {
  std::string_view name;
  void (*read)(std::string_view text);
};

// Each target defines this.
extern const std::vector<Parser> parsers;

// Null if the input names none.
const Parser* parser_of(std::string_view input);
// Gives the parser what follows its name.
void feed(const Parser& parser, std::string_view input);

// For one of several readings of an input. It may throw what a parser may.
void try_to(const std::function<void()>& read);
// Ends the process unless it holds.
void check(bool holds, std::source_location place = std::source_location::current());

// For a parser of several texts: those between lines of "--", with empty ones added to make `least`.
std::vector<std::string> fields_of(std::string_view text, std::size_t least);
bool is_utf8(std::string_view text);

// This process's own, which is removed when it ends.
const std::filesystem::path& scratch_folder();
// Writes a file there. Its name must not come from the input.
std::filesystem::path scratch_file(std::string_view name, std::string_view content);

}  // namespace vidask::fuzz
