#pragma once

#include "cli/program.h"
#include "media/fixtures/fixtures.h"

namespace vidask::test {

template <class Value>
std::vector<Value> column(const Json& rows, const char* name) {
  std::vector<Value> values;
  for (const Json& row : rows) values.push_back(row.at(name));
  return values;
}

// Runs the real program, with the default models, on a store of the test's own.
class Commands : public testing::Test {
 protected:
  std::vector<std::string> with_store(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--store", folder / "store"});
    return arguments;
  }

  Ending run(const std::vector<std::string>& arguments, Program::Streams streams = {}) const {
    return Program(with_store(arguments), streams).wait();
  }

  Json json_of(std::vector<std::string> arguments, int status = 0) const {
    arguments.emplace_back("--json");
    const Ending ending = run(arguments);
    EXPECT_EQ(ending.status, status) << ending.err;
    return ending.json();
  }

  fs::path copy(const char* fixture, const fs::path& name) const {
    replace_file(folder / name, read_file(media_fixture(fixture)));
    return folder / name;
  }

  TemporaryFolder folder;
  const std::string scenes = media_fixture("scenes.mp4");  // Red, green, blue and white.
};

}  // namespace vidask::test
