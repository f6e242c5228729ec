#pragma once

#include <optional>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/files.h"
#include "vidask/error.h"

namespace vidask::test {

fs::path source_folder();

// A file under the "shared" folder beside the checkout, which holds sample videos. Tests skip when it is absent.
std::optional<fs::path> shared_file(const fs::path& relative);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
};

// Sets a variable, or with nullopt removes it, until destruction.
class ScopedEnvironment {
 public:
  ScopedEnvironment(std::string name, const std::optional<std::string>& value);
  ScopedEnvironment(const ScopedEnvironment&) = delete;
  ScopedEnvironment& operator=(const ScopedEnvironment&) = delete;
  ~ScopedEnvironment();

 private:
  std::string name_;
  std::optional<std::string> previous_;
};

// EXPECT_THAT([&] { ... }, fails_with(ErrorCode::usage, "part of the message"));
inline auto fails_with(ErrorCode code, const std::string& message_part = "") {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::code, code),
                                               testing::Property(&Error::what, testing::HasSubstr(message_part))));
}

}  // namespace vidask::test
