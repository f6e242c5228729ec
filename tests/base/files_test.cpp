#include "base/files.h"

#include "base/error.h"
#include "support/support.h"

namespace vidask {
namespace {

TEST(Files, AFailedReplacementLeavesTheOldFileAlone) {
  const test::TemporaryFolder folder;
  replace_file(folder / "a/b", "old");
  const auto half_written = [](std::ostream& out) {
    out << "ne";
    fail(ErrorCode::cancelled, "stop");
  };
  EXPECT_THAT([&] { replace_file(folder / "a/b", half_written); }, test::fails_with(ErrorCode::cancelled));
  EXPECT_EQ(read_file(folder / "a/b"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "a"), {}), 1);
}

TEST(Files, ReadingNamesAMissingOrOversizedFile) {
  const test::TemporaryFolder folder;
  EXPECT_THAT([&] { read_file(folder / "gone"); }, test::fails_with(ErrorCode::not_found, "gone"));
  replace_file(folder / "big", "12345");
  EXPECT_THAT([&] { read_file(folder / "big", 4); }, test::fails_with(ErrorCode::limit, "big"));
}

TEST(Files, ALockKeepsOthersWaitingUntilItIsGone) {
  const test::TemporaryFolder folder;
  std::optional<FileLock> first(std::in_place, folder / "lock");
  int waits = 0;
  const FileLock second(folder / "lock", [&] {
    if (++waits == 2) first.reset();
  });
  EXPECT_EQ(waits, 2);
}

}  // namespace
}  // namespace vidask
