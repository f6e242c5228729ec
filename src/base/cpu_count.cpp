#include "base/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

namespace vidask {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

// In CPUs. Version 2 of control groups writes "QUOTA PERIOD" or "max PERIOD"; version 1 has two files and -1 for none.
double quota_in(const fs::path& group) {
  double quota = 0;
  double period = 0;
  const bool found =
      (std::ifstream(group / "cpu.max") >> quota >> period) ||
      ((std::ifstream(group / "cpu.cfs_quota_us") >> quota) && (std::ifstream(group / "cpu.cfs_period_us") >> period));
  return found && quota > 0 && period > 0 ? quota / period : unlimited;
}

// A group is also bound by each group above it.
double tightest_quota(const fs::path& root) {
  double tightest = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    tightest = std::min(tightest, quota_in(group));
    for (const fs::path& part : fs::path(path).relative_path()) tightest = std::min(tightest, quota_in(group /= part));
  }
  return tightest;
}

}  // namespace

int usable_cpus(const fs::path& root) {
  cpu_set_t allowed;
  const double cpus =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  return std::max(1, static_cast<int>(std::min(cpus, tightest_quota(root))));
}

}  // namespace vidask
