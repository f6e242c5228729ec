// Feeds a target every file in a folder, without libFuzzer. Each of its parsers must have one.
#include <cstdio>
#include <set>

#include "base/files.h"
#include "harness.h"

// NOLINTNEXTLINE(bugprone-exception-escape): one that does is a fault, and fails the test.
int main(int count, char** arguments) {
  using namespace vidask::fuzz;
  check(count == 2);
  std::set<const Parser*> fed;
  for (const auto& file : vidask::files_under(arguments[1])) {
    std::fprintf(stderr, "%s\n", file.c_str());
    const std::string input = vidask::read_file(file);
    const Parser* parser = parser_of(input);
    check(parser != nullptr);
    feed(*parser, input);
    fed.insert(parser);
  }
  check(fed.size() == parsers.size());
}
