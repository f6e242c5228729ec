#include "harness.h"

#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "vidask/error.h"

namespace vidask::fuzz {

namespace fs = std::filesystem;

const Parser* parser_of(std::string_view input) {
  const std::size_t end = input.find('\n');
  const auto found = std::ranges::find(parsers, input.substr(0, end), &Parser::name);
  return end == std::string_view::npos || found == parsers.end() ? nullptr : &*found;
}

void feed(const Parser& parser, std::string_view input) {
  // A copy with nothing after it, so that reading past its end is seen.
  const std::vector<char> text(input.begin() + parser.name.size() + 1, input.end());
  try_to([&] { parser.read({text.data(), text.size()}); });
}

void try_to(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    check(error.code() != ErrorCode::internal && *error.what() != '\0');
  }
}

void check(bool holds, std::source_location place) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: this check failed\n", place.file_name(), place.line());
  std::abort();
}

std::vector<std::string> fields_of(std::string_view text, std::size_t least) {
  constexpr std::string_view separator = "\n--\n";
  std::vector<std::string> fields;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    fields.emplace_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  fields.emplace_back(text);
  fields.resize(std::max(fields.size(), least));
  return fields;
}

bool is_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  return utf8proc_decompose(bytes, std::ssize(text), nullptr, 0, UTF8PROC_STABLE) >= 0;
}

const fs::path& scratch_folder() {
  struct Folder {
    Folder() {
      std::string name = fs::temp_directory_path() / "vidask-fuzz-XXXXXX";
      check(mkdtemp(name.data()) != nullptr);
      path = name;
    }
    ~Folder() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
    fs::path path;
  };
  static const Folder folder;
  return folder.path;
}

fs::path scratch_file(std::string_view name, std::string_view content) {
  fs::path path = scratch_folder() / name;
  // Writing over a file makes ext4 flush it.
  if (!fs::remove(path)) fs::create_directories(path.parent_path());
  check((std::ofstream(path, std::ios::binary) << content << std::flush).good());
  return path;
}

}  // namespace vidask::fuzz
