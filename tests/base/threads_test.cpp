#include <atomic>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "base/bounded_queue.h"
#include "base/cpu_count.h"
#include "base/error.h"
#include "base/thread_pool.h"
#include "support/support.h"

namespace vidask {
namespace {

TEST(ThreadPool, RunsEachIndexOnceWhileCoresAreLentAndReturned) {
  ThreadPool pool(4);
  const std::jthread borrower([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const ThreadPool::Loan loan(pool, 2);
      std::this_thread::yield();
    }
  });
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<int> runs(random() % 40);
    pool.for_each(runs.size(), [&](std::size_t i) { pool.for_each(3, [&](std::size_t) { ++runs[i]; }); });
    ASSERT_THAT(runs, testing::Each(3));
  }
}

TEST(ThreadPool, RethrowsAndStaysUsable) {
  ThreadPool pool(3);
  EXPECT_THAT([&] { pool.for_each(50, [](std::size_t i) { fail(ErrorCode::io, "task {}", i); }); },
              test::fails_with(ErrorCode::io, "task"));
  std::atomic<int> runs = 0;
  pool.for_each(50, [&](std::size_t) { ++runs; });
  EXPECT_EQ(runs, 50);
}

TEST(BoundedQueue, DeliversInOrderAndThenTheFailure) {
  BoundedQueue<int> queue(2);
  const std::jthread producer([&] {
    for (int i = 0; i < 100; ++i) queue.push(i);
    queue.close(std::make_exception_ptr(Error(ErrorCode::io, "broke")));
  });
  for (int i = 0; i < 100; ++i) EXPECT_EQ(queue.pop(), i);
  EXPECT_THAT([&] { queue.pop(); }, test::fails_with(ErrorCode::io, "broke"));
  EXPECT_FALSE(queue.push(1));
}

TEST(UsableCpus, KeepsToTheTightestQuotaAboveTheProcess) {
  const test::TemporaryFolder root;
  const int all = usable_cpus(root.path());
  replace_file(root / "proc/self/cgroup", "0::/pod/job\n");
  replace_file(root / "sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(usable_cpus(root.path()), all);
  replace_file(root / "sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
  EXPECT_EQ(usable_cpus(root.path()), 1);
}

TEST(UsableCpus, ReadsTheFirstVersionOfControlGroups) {
  const test::TemporaryFolder root;
  const int all = usable_cpus(root.path());
  replace_file(root / "proc/self/cgroup", "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n");
  replace_file(root / "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  replace_file(root / "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(usable_cpus(root.path()), all);
  replace_file(root / "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(usable_cpus(root.path()), 1);
}

}  // namespace
}  // namespace vidask
