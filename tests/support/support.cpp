#include "support/support.h"

#include <cstdlib>
#include <utility>

namespace vidask::test {
namespace {

void assign(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    ::setenv(name.c_str(), value->c_str(), 1);
  } else {
    ::unsetenv(name.c_str());
  }
}

// The user's own defaults reach no test, and no program that one starts.
[[maybe_unused]] const int without_config = ::setenv("VIDASK_CONFIG", "/dev/null", 1);

}  // namespace

fs::path source_folder() { return VIDASK_SOURCE_DIR; }

std::optional<fs::path> shared_file(const fs::path& relative) {
  const fs::path path = source_folder().parent_path() / "shared" / relative;
  return fs::exists(path) ? std::optional(path) : std::nullopt;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "vidask-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw Error(ErrorCode::io, "cannot create " + pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

ScopedEnvironment::ScopedEnvironment(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
  if (const char* previous = std::getenv(name_.c_str())) previous_ = previous;
  assign(name_, value);
}

ScopedEnvironment::~ScopedEnvironment() { assign(name_, previous_); }

}  // namespace vidask::test
